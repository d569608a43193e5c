package pi

import (
	"maps"
	"os"
	"path/filepath"
	"slices"

	"remnic/connector"
)

// Remove revokes the token and deletes our files. Memories stay.
func (Connector) Remove(m connector.Machine) (connector.Outcome, error) {
	dir := extensionDir(agentDir(m))
	installed := isInstalled(dir)
	name, err := installedToken(m)
	if err != nil {
		return connector.Outcome{}, err
	}
	// The token can outlive its settings, or have none, but it may also be another agent folder's.
	usual := extensionDir(defaultAgentDir(m))
	if name == "" && (dir == usual || !installed && !isInstalled(usual)) {
		name = id
	}
	revoked, err := m.Tokens().Revoke(name)
	if err != nil {
		return connector.Outcome{}, err
	}

	outcome := connector.Outcome{Summary: "The Pi extension is not installed in " + dir}
	if revoked {
		outcome.Notes = append(outcome.Notes, "Revoked the token "+name+".")
	}
	if installed {
		if err := removeFiles(dir); err != nil {
			return connector.Outcome{}, err
		}
		outcome.Summary = "Removed the Pi extension from " + dir
	}
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		outcome.Notes = append(outcome.Notes, "The folder holds files that are not ours; they were left alone.")
	}
	return outcome, nil
}

func removeFiles(dir string) error {
	// The entry point goes first: Pi does not start if it imports a file that is missing.
	own := []string{entryFile, configFile, toolsFile, backlogDir}
	for _, name := range slices.Concat(own, markedFiles(dir), slices.Collect(maps.Keys(sources()))) {
		if err := os.RemoveAll(filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	if left, err := os.ReadDir(dir); err != nil || len(left) > 0 {
		return err
	}
	return os.Remove(dir)
}
