//go:build !linux && !darwin

package daemon

import "strings"

// Only a Windows share gives itself away here, by its path.
func onNetworkFileSystem(dir string) bool { return strings.HasPrefix(dir, `\\`) }
