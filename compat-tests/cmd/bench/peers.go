package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/alexedwards/scs/goredisstore"
	"github.com/alexedwards/scs/v2"

	"github.com/springsessiongo/spring-session-go/compat-tests/internal/fill"
	"github.com/springsessiongo/spring-session-go/compat-tests/internal/harness"
)

func startPeer(flags ...string) (*harness.Server, error) {
	program, err := harness.BuildGo("compat-tests/cmd/peer")
	if err != nil {
		return nil, err
	}
	return harness.StartServer(program, func(host, port string) []string { return append(flags, "-listen="+host+":"+port) })
}

// fillSCS stores a twin of each session for scs, of the same size and under the same cookie.
func (st *store) fillSCS(ctx context.Context) error {
	sessions := goredisstore.New(st.client)
	return fill.Parallel(ctx, len(st.sessions), func(i int) error {
		s, deadline := st.sessions[i], time.Now().Add(time.Hour)
		data, err := scs.GobCodec{}.Encode(deadline, map[string]any{
			"id": s.id, "user": s.user, "roles": "ROLE_USER", "note": "none", "profile": strings.Repeat("x", 1750),
		})
		return errors.Join(err, sessions.CommitCtx(ctx, s.token(), data, deadline))
	})
}

func (st *store) attributeInSCS(ctx context.Context, s session, name string) (string, error) {
	data, _, err := goredisstore.New(st.client).FindCtx(ctx, s.token())
	if err != nil {
		return "", err
	}
	_, values, err := scs.GobCodec{}.Decode(data)
	return fmt.Sprint(values[name]), err
}
