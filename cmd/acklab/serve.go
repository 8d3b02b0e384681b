package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"

	"github.com/acklab/acklab/web"
)

type serveCmd struct {
	RESPAddr    string     `name:"resp-addr" env:"ACKLAB_RESP_ADDR" placeholder:"HOST:PORT" help:"Where to listen for Redis clients (127.0.0.1:6390, or a free port if that is taken)."`
	MaxVisitors int        `default:"2500" env:"ACKLAB_MAX_VISITORS" placeholder:"N" help:"How many may use the server at once (${default})."`
	Memory      memorySize `default:"1GiB" env:"ACKLAB_MEMORY" placeholder:"SIZE" help:"How much memory the server may use (${default})."`
	LogLevel    slog.Level `default:"warn" env:"ACKLAB_LOG_LEVEL" placeholder:"LEVEL" help:"What to log, as JSON on standard error: info for every request, warn for the server's own failures, or error (${default})."`
	siteFlags
	folderFlags
	redisFlag
}

func (c serveCmd) Run(ctx context.Context, out io.Writer) error {
	if c.MaxVisitors < 1 {
		return errors.New("--max-visitors must be at least 1")
	}
	c.Memory.tuneCollector(ctx)
	for _, dir := range c.folders() {
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			return fmt.Errorf("%s is not a folder; --scenarios and --lessons each take one", dir)
		}
	}
	backend, err := c.backend(ctx)
	if err != nil {
		return err
	}
	defer backend.Close()
	listener, address, err := listen(c.Addr, "--addr")
	if err != nil {
		return err
	}
	defer listener.Close()
	resp, respAddress, err := listen(cmp.Or(c.RESPAddr, "127.0.0.1:6390"), "--resp-addr")
	if err != nil && c.RESPAddr == "" {
		// Each sandbox's page shows its port, so nobody depends on the usual one.
		resp, respAddress, err = listen("127.0.0.1:0", "--resp-addr")
	}
	if err != nil {
		return err
	}
	defer resp.Close()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var config web.Config
	config.Library, config.Reloads = watch(ctx, c.folders(), os.Stderr)
	if err := c.apply(&config); err != nil {
		return err
	}
	config.Backend, config.MaxVisitors, config.Memory = backend, c.MaxVisitors, int64(c.Memory)
	config.Log = slog.New(slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{Level: c.LogLevel}))
	config.Host, _, _ = net.SplitHostPort(address)
	config.Ready = func(instructorLink string) {
		fmt.Fprintf(out, "acklab is running on %s. Open this address, and press Ctrl-C here to stop.\n\n    %s\n\n", backend, c.origin(address))
		if c.PublicURL != "" {
			fmt.Fprintf(out, "It listens on %s.\n", address)
		}
		fmt.Fprintf(out, "Redis clients connect to %s, with the password that a playground shows.\n", respAddress)
		fmt.Fprint(out, respAdvice(listener.Addr(), resp.Addr(), c.PublicURL))
		fmt.Fprintf(out, "Progress is kept in %s.\n", cmp.Or(config.Data, "PostgreSQL"))
		if instructorLink != "" {
			fmt.Fprintf(out, "\nTo teach a class, open this link, and keep it to yourself. It is shown only once; \"acklab instructor-link\" makes a new one.\n\n    %s\n\n", c.origin(address)+instructorLink)
		}
	}
	return c.advise(web.Serve(ctx, listener, resp, config))
}
