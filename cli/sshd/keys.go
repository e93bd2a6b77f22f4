package sshd

import (
	"bytes"
	"crypto/ed25519"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
	gossh "golang.org/x/crypto/ssh"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// HostKey reads the private key at path. If there is no such file, it first makes one that only its
// owner can read.
func HostKey(path string) (gossh.Signer, error) {
	written, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		written, err = makeHostKey(path)
	}
	if err != nil {
		return nil, fmt.Errorf("the host key: %w", err)
	}
	key, err := gossh.ParsePrivateKey(written)
	if err != nil {
		return nil, fmt.Errorf("%s is not a private key without a passphrase (%w); name a new file to have one made", path, err)
	}
	return key, nil
}

func makeHostKey(path string) ([]byte, error) {
	_, key, err := ed25519.GenerateKey(nil)
	if err != nil {
		return nil, err
	}
	block, err := gossh.MarshalPrivateKey(key, "driftscope")
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	written := pem.EncodeToMemory(block)
	return written, atomic.WriteFile(path, bytes.NewReader(written)) // a new file gets mode 0600
}

// AuthorizedKeys reads a file of public keys in OpenSSH's format.
func AuthorizedKeys(path string) ([]gossh.PublicKey, error) {
	written, err := os.ReadFile(path)
	if err == nil {
		written, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), written)
	}
	if err != nil {
		return nil, fmt.Errorf("the authorized keys: %w", err)
	}
	var keys []gossh.PublicKey
	for i, line := range strings.Split(string(written), "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		key, _, options, _, err := gossh.ParseAuthorizedKey([]byte(line))
		switch {
		case err != nil:
			return nil, fmt.Errorf("%s:%d: not a public key; each line should be that of a .pub file", path, i+1)
		case len(options) > 0: // to ignore from= or expiry-time= would admit more than was meant
			return nil, fmt.Errorf("%s:%d: options such as %q are not supported; give the key alone", path, i+1, options[0])
		}
		if _, certified := key.(*gossh.Certificate); certified { // its dates and principals are options too
			return nil, fmt.Errorf("%s:%d: certificates are not supported; give the plain key, from the .pub file without -cert", path, i+1)
		}
		keys = append(keys, key)
	}
	if keys == nil {
		return nil, fmt.Errorf("%s has no keys, so nobody could enter", path)
	}
	return keys, nil
}
