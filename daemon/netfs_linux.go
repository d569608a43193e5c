package daemon

import "golang.org/x/sys/unix"

func onNetworkFileSystem(dir string) bool {
	var stat unix.Statfs_t
	return unix.Statfs(dir, &stat) == nil && isNetworkType(uint32(stat.Type))
}

func isNetworkType(magic uint32) bool {
	switch magic {
	case unix.NFS_SUPER_MAGIC, unix.SMB_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC,
		unix.V9FS_MAGIC, unix.CEPH_SUPER_MAGIC, unix.AFS_SUPER_MAGIC, unix.AFS_FS_MAGIC:
		return true
	}
	return false
}
