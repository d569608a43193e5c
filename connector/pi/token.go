package pi

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"remnic/connector"
	"remnic/internal/token"
)

// grant is a token and the name to store it under.
type grant struct{ name, secret string }

// newGrant makes a token that replaces the one named held, if there is one.
func newGrant(m connector.Machine, held string) (*grant, error) {
	entries, err := m.Tokens().List()
	name := id
	// A second agent folder must not take the first one's token away.
	taken := slices.ContainsFunc(entries, func(entry token.Entry) bool { return entry.Connector == id })
	if dir := agentDir(m); taken && dir != defaultAgentDir(m) {
		name = fmt.Sprintf("%s-%.4x", id, sha256.Sum256([]byte(dir)))
	}
	return &grant{cmp.Or(held, name), token.New(id)}, err
}

// heldToken names the token in doc if an installation made it, and is "" otherwise.
func heldToken(m connector.Machine, doc *document) (string, error) {
	name, err := m.Tokens().Verify(doc.text(keyToken))
	if name != id && !strings.HasPrefix(name, id+"-") {
		return "", err
	}
	return name, err
}

// installedToken is heldToken for the settings on disk. Settings that cannot be read hold none.
func installedToken(m connector.Machine) (string, error) {
	if doc, err := readDocument(filepath.Join(extensionDir(agentDir(m)), configFile)); err == nil {
		return heldToken(m, doc)
	}
	return "", nil
}

// isAccepted reports whether the daemon of this home takes secret.
func isAccepted(m connector.Machine, secret string) (bool, error) {
	name, err := m.Tokens().Verify(secret)
	return name != "" || token.Equal(secret, m.Config.AuthToken), err
}

func installTokenOnly(m connector.Machine, replace bool, chosen map[string]any) (connector.Outcome, error) {
	held, err := installedToken(m)
	if err != nil {
		return connector.Outcome{}, err
	}
	if held == id && !replace {
		return connector.Outcome{}, errors.New("a new token would lock the installed Pi extension out; " +
			"add --force to replace it anyway, or make another one with: remnic token generate NAME")
	}
	outcome := connector.Outcome{Summary: "Made a token for Pi, shown only this once. No extension was written."}
	if len(chosen) > 0 {
		outcome.Notes = []string{"The other --config keys were not saved, since they belong to the extension."}
	}
	outcome.Token, err = m.Tokens().Generate(id)
	return outcome, err
}
