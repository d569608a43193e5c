package scope

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf16"

	"github.com/go-git/gcfg"

	"remnic/internal/store"
)

// Project keys are computed as upstream's clients compute them, so that one
// which sends a codingContext and one which sends a cwd meet.
const originPrefix = "origin:"

// maxLocalClones bounds the walk from a clone to the folder it was cloned from.
const maxLocalClones = 8

var (
	scpStyle = regexp.MustCompile(`^(?:[^@/]+@)?([^:/\\]{2,}):(.+)$`)
	nonSlug  = regexp.MustCompile(`[^a-z0-9._]+`)
)

// detect finds the project of a folder. It reads git's files itself, which is a
// hundred times faster than running git and runs nothing that a repository configures.
func detect(cwd string) (project store.Binding, isRepository bool) {
	dir := realPath(cwd)
	if exists(dir) && filepath.IsAbs(dir) {
		for at := dir; ; at = filepath.Dir(at) {
			if gitDir := commonGitDir(at); gitDir != "" {
				return repository(gitDir, maxLocalClones), true
			}
			if at == filepath.Dir(at) {
				break
			}
		}
	}
	return folder(dir), false
}

func folder(root string) store.Binding {
	return store.Binding{Project: store.Project{Key: folderKey(root), Name: filepath.Base(root)}, Root: root}
}

func repository(gitDir string, hops int) store.Binding {
	root := gitDir
	if filepath.Base(gitDir) == ".git" {
		root = filepath.Dir(gitDir)
	}
	found := folder(root)
	// Git writes this file once, so its time tells a checkout from a later one in the same folder.
	if made, err := os.Stat(filepath.Join(gitDir, "description")); err == nil {
		found.Project.Aliases[0] = fmt.Sprintf("checkout:%d:%s", made.ModTime().UnixNano(), root)
	}
	origin := originOf(gitDir)
	if origin == "" {
		return found
	}
	if remote := remoteName(origin); remote != "" {
		found.Project.Key = originPrefix + fingerprint(remote)
		return found
	}
	source := resolve(root, strings.TrimPrefix(origin, "file://"))
	if hops > 0 {
		if sourceGit := commonGitDir(source); sourceGit != "" {
			source = sourceGit
		}
		found.Project.Key = repository(source, hops-1).Project.Key
	}
	return found
}

// commonGitDir returns the git folder that all worktrees of the repository at dir share, or "".
func commonGitDir(dir string) string {
	gitDir := filepath.Join(dir, ".git")
	if target, ok := strings.CutPrefix(firstLine(gitDir), "gitdir: "); ok {
		gitDir = resolve(dir, target)
	}
	if !exists(filepath.Join(gitDir, "HEAD")) {
		return ""
	}
	return resolve(gitDir, firstLine(filepath.Join(gitDir, "commondir")))
}

func originOf(gitDir string) (origin string) {
	config, err := os.Open(filepath.Join(gitDir, "config"))
	if err != nil {
		return ""
	}
	defer config.Close()
	// What was read before a line that the parser dislikes still counts.
	_ = gcfg.ReadWithCallback(config, func(section, subsection, key, value string, _ bool) error {
		if origin == "" && strings.EqualFold(section, "remote") && subsection == "origin" && strings.EqualFold(key, "url") {
			origin = value
		}
		return nil
	})
	return origin
}

// remoteName reduces a remote's URL to host/path, or returns "" for a local one.
func remoteName(origin string) string {
	var host, path string
	if parsed, err := url.Parse(origin); err == nil && strings.Contains(origin, "://") {
		host, path = parsed.Host, parsed.Path
	} else if parts := scpStyle.FindStringSubmatch(origin); parts != nil {
		host, path = parts[1], parts[2]
	}
	if host == "" {
		return ""
	}
	return strings.TrimSuffix(strings.ToLower(host+"/"+strings.Trim(path, "/")), ".git")
}

func folderKey(root string) string { return "root:" + fingerprint(root) }

func tagKey(tag string) string {
	lower := strings.ToLower(tag)
	slug := strings.Trim(nonSlug.ReplaceAllString(lower, "-"), "-")
	if slug != lower {
		slug += "-" + fingerprint(lower)
	}
	return "tag:" + slug
}

// fingerprint is 32-bit FNV-1a over UTF-16 code units.
func fingerprint(s string) string {
	hash := uint32(2166136261)
	for _, unit := range utf16.Encode([]rune(s)) {
		hash = (hash ^ uint32(unit)) * 16777619
	}
	return fmt.Sprintf("%08x", hash)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func firstLine(path string) string {
	data, _ := os.ReadFile(path) // A missing file, or a folder, has no lines.
	line, _, _ := strings.Cut(string(data), "\n")
	return strings.TrimSpace(line)
}

func resolve(base, path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(base, path)
	}
	return realPath(path)
}

func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return filepath.Clean(path)
}

func isWithin(path, root string) bool {
	relative, err := filepath.Rel(root, path)
	return err == nil && filepath.IsLocal(relative)
}
