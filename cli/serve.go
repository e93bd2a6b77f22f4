package cli

import (
	"cmp"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"strconv"

	"github.com/spf13/cobra"
	gossh "golang.org/x/crypto/ssh"

	"driftscope/cli/sshd"
	"driftscope/presets"
)

type serveFlags struct {
	explorerFlags
	sshd.Config
	listen                  string
	presents                bool
	hostKey, authorizedKeys inputFlag
}

func serveCommand() *cobra.Command {
	var f serveFlags
	cmd := &cobra.Command{
		Use:   "serve [SCENARIO…]",
		Short: "Serve the explorer over SSH",
		Long: "Give each visitor who connects by SSH an explorer of their own, opened on these scenarios. " +
			"Visitors get no shell, and no file is read or written for them.",
		Example: `driftscope serve
# For a class, on every network interface
driftscope serve tour --listen :23234
# A lecture: everyone follows your screen
driftscope serve tour --listen :23234 --present`,
		Args: cobra.ArbitraryArgs, ValidArgsFunction: completeScenario,
		RunE: f.serve,
	}
	flags := cmd.Flags()
	flags.StringVar(&f.listen, "listen", "127.0.0.1:23234", "The address to listen on, as HOST:PORT or :PORT")
	flags.BoolVar(&f.presents, "present", false, "Open the explorer here, and have visitors follow it")
	flags.Var(&f.hostKey, "host-key", "The server's key, made if it is missing (default: in your config folder)")
	flags.Var(&f.authorizedKeys, "authorized-keys", "Admit only the public keys in FILE")
	flags.IntVar(&f.MaxSessions, "max-sessions", sshd.DefaultMaxSessions, "The most visitors at once; with --present, "+strconv.Itoa(lectureSeats)+" unless given")
	flags.IntVar(&f.MaxPerAddress, "max-per-address", 0, "The most visitors from one address (default: no cap of its own)")
	flags.DurationVar(&f.IdleTimeout, "idle-timeout", sshd.DefaultIdleTimeout, "End a session this long after its last key")
	f.addTo(cmd)
	return cmd
}

func (f *serveFlags) serve(cmd *cobra.Command, names []string) (err error) {
	if err := f.configure(cmd); err != nil {
		return err
	}
	if len(names) == 0 {
		names = []string{presets.DefaultPreset}
	}
	if f.presents {
		return f.present(cmd, names)
	}
	f.Pool, f.Scenarios = f.livePool(), make([]*presets.Scenario, len(names))
	for i, name := range names {
		if f.Scenarios[i], err = f.load(name); err != nil {
			return err
		}
	}
	server, listener, _, err := f.open(cmd)
	if err != nil {
		return err
	}
	return server.Serve(cmd.Context(), listener)
}

// open makes the server and its listener, and prints how to reach it.
func (f *serveFlags) open(cmd *cobra.Command) (server *sshd.Server, listener net.Listener, invitation string, err error) {
	if err := f.readKeys(); err != nil {
		return nil, nil, "", err
	}
	if server, err = sshd.New(cmd.Context(), f.Config); err != nil {
		return nil, nil, "", fmt.Errorf("visitors cannot be given this scenario: %w", err)
	}
	if listener, err = net.Listen("tcp", f.listen); err != nil {
		return nil, nil, "", err
	}
	address := listener.Addr().(*net.TCPAddr)
	host, _, _ := net.SplitHostPort(f.listen) // configure has checked it
	if address.IP.IsUnspecified() {
		name, _ := os.Hostname()
		host = cmp.Or(name, "HOST")
	}
	invitation = fmt.Sprintf("ssh -p %d %s", address.Port, host)
	out := cmd.OutOrStdout()
	fmt.Fprintf(out, "Visitors type:  %s\nHost key:       %s\n", invitation, gossh.FingerprintSHA256(f.HostKey.PublicKey()))
	if address.IP.IsLoopback() {
		fmt.Fprintf(out, "Only this machine can connect. To admit others, add --listen :%d\n", address.Port)
		invitation += " (this machine only)"
	}
	go server.HoldMemory(cmd.Context())
	return server, listener, invitation, nil
}

// configure checks the flags.
func (f *serveFlags) configure(cmd *cobra.Command) error {
	if _, _, err := net.SplitHostPort(f.listen); err != nil {
		return badInputf("--listen takes HOST:PORT, such as 127.0.0.1:23234, or :23234 for every interface; not %q", f.listen)
	}
	for _, name := range []string{"record", "ascii", "style"} {
		if cmd.Flags().Changed(name) && !f.presents {
			return badInputf("--%s is for the presenter's explorer; add --present", name)
		}
	}
	switch {
	case f.MaxSessions < 1 || f.MaxSessions > 1e6:
		return badInputf("--max-sessions must be from 1 to a million")
	case f.MaxPerAddress < 0 || f.MaxPerAddress > 1e6:
		return badInputf("--max-per-address must be from 1 to a million, or 0 for no cap")
	case f.IdleTimeout <= 0:
		return badInputf("--idle-timeout must be a length of time, such as 30m")
	}
	f.Log = slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil))
	return nil
}

func (f *serveFlags) readKeys() (err error) {
	if path := f.authorizedKeys.String(); path != "" {
		if f.AuthorizedKeys, err = sshd.AuthorizedKeys(path); err != nil {
			return badInput(err)
		}
	}
	path := f.hostKey.String()
	if path == "" {
		folder, err := configFolder()
		if err != nil {
			return fmt.Errorf("%w; name a file with --host-key", err)
		}
		path = filepath.Join(folder, "driftscope", "host_ed25519")
	}
	f.HostKey, err = sshd.HostKey(path)
	return badInput(err)
}

// configFolder ignores a relative XDG_CONFIG_HOME, as its specification asks. The os package refuses one.
func configFolder() (string, error) {
	const variable = "XDG_CONFIG_HOME"
	if !filepath.IsAbs(os.Getenv(variable)) {
		_ = os.Unsetenv(variable) // fails only for a name that cannot be
	}
	return os.UserConfigDir()
}
