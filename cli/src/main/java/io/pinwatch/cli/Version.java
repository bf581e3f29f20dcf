package io.pinwatch.cli;

import picocli.CommandLine.IVersionProvider;

/** The version that Maven wrote into the jar. */
final class Version implements IVersionProvider {
  @Override
  public String[] getVersion() {
    return new String[] {"pinwatch " + Version.class.getPackage().getImplementationVersion()};
  }
}
