"""The Python jobs of programs.sh, and its input files."""

import concurrent.futures
import multiprocessing
import random
import sys


def work(rounds):
    for _ in range(rounds):
        sum(i * i for i in range(1000))


def inputs():
    chance = random.Random(1)
    words = ["".join(chance.choices("etaoinshrdlu", k=chance.randint(2, 9))) for _ in range(20000)]
    with open("text", "w") as text:
        text.write(" ".join(chance.choices(words, k=10_000_000)))
    genome = "".join(chance.choices("ACGT", k=2_000_000))
    with open("genome.fa", "w") as fasta:
        fasta.write(f">genome\n{genome}\n")
    with open("reads.fa", "w") as fasta:
        for read in range(300_000):
            at = chance.randrange(len(genome) - 150)
            fasta.write(f">{read}\n{genome[at:at + 70]}A{genome[at + 71:at + 150]}\n")


def products(size, count, rounds):
    import numpy

    matrix = numpy.ones((int(size), int(size)))
    for _ in range(int(count)):
        matrix @ matrix
        work(int(rounds))


def pool(setting):
    with multiprocessing.Pool(2) as workers:
        workers.map(work, [45000] * 10 + [4500] * 10, chunksize=int(setting.split("=")[1]))


def executor(name):
    with getattr(concurrent.futures, name)(2) as workers:
        list(workers.map(work, [160_000] * 2))


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
