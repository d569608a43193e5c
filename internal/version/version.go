// Package version names this build.
package version

// Number is set at link time for releases. The "v" keeps upstream's Pi
// extension, which warns about any bare X.Y.Z but its own, quiet.
var Number = "v0.1.0-dev"
