package instance

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// detached gives the daemon no console, and so no window and no Ctrl-C.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
}
