package daemon

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"golang.org/x/sys/unix"
)

func TestOnlyANetworkFileSystemDrawsTheWarning(t *testing.T) {
	assert.True(t, isNetworkType(unix.NFS_SUPER_MAGIC))
	assert.False(t, isNetworkType(unix.EXT4_SUPER_MAGIC))
	assert.False(t, onNetworkFileSystem("/proc"))
}
