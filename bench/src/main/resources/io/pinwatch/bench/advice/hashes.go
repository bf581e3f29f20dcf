// Many goroutines hash blocks that they allocate.
package main

import (
	"crypto/sha512"
	"sync"
)

func main() {
	var done sync.WaitGroup
	for task := 0; task < 64; task++ {
		done.Add(1)
		go func() {
			defer done.Done()
			for block := 0; block < 1200; block++ {
				sha512.Sum512(make([]byte, 100_000+block))
			}
		}()
	}
	done.Wait()
}
