package topology

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/compat-tests/internal/harness"
	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

// selfSigned returns a PEM file with a certificate for 127.0.0.1 and its key, and a
// client configuration that both trusts and presents it.
func selfSigned(t *testing.T) (path string, config *tls.Config) {
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))(t)
	template := &x509.Certificate{
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour),
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, IsCA: true, BasicConstraintsValid: true,
	}
	template.Subject.CommonName = "topology"
	certificate := must(x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key))(t)
	both := append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(key))(t)})...)
	path = filepath.Join(t.TempDir(), "redis.pem")
	check(t, os.WriteFile(path, both, 0o600))
	config = &tls.Config{RootCAs: x509.NewCertPool(), Certificates: []tls.Certificate{must(tls.X509KeyPair(both, both))(t)}}
	config.RootCAs.AppendCertsFromPEM(both)
	return path, config
}

func TestTLS(t *testing.T) {
	t.Parallel()
	path, config := selfSigned(t)
	port := must(harness.FreePort())(t)
	server := harness.NewRedis(t, "--tls-port", port, "--tls-cert-file", path, "--tls-key-file", path, "--tls-ca-cert-file", path)
	connect := func(config *tls.Config) setup {
		client := redis.NewClient(&redis.Options{Addr: net.JoinHostPort("127.0.0.1", port), TLSConfig: config})
		return setup{client: closing(t, client), admin: harness.NewClient(t, server, 0)}
	}
	trusting := connect(config)
	eventually(t, func() error { return trusting.client.Ping(t.Context()).Err() })
	liveOnEachLayout(t, trusting)

	_, err := newNode(t, redisrepo.Plain, connect(&tls.Config{RootCAs: x509.NewCertPool()})).Open(t.Context(), "some-id")
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); !ok || !errors.Is(err, springsession.ErrUnavailable) {
		t.Errorf("with an unknown certificate: %v", err)
	}
}

func TestDatabasesAreApart(t *testing.T) {
	t.Parallel()
	server := harness.NewRedis(t)
	onEachLayout(t, func(t *testing.T, layout redisrepo.Layout) {
		namespace := rand.Text()
		zero := newNode(t, layout, setup{client: harness.NewClient(t, server, 0), namespace: namespace})
		five := newNode(t, layout, setup{client: harness.NewClient(t, server, 5), namespace: namespace})
		bystander := must(zero.begin(t.Context(), "ada"))(t).ID()
		five.wantNoSession(t, bystander)
		five.live(t)
		zero.wantStored(t, bystander, "ada")
		zero.endAll(t, []string{bystander})

		// Redis delivers in order, so a stray event would come before those of these probes.
		zero.awaitListening(t)
		five.awaitListening(t)
		zero.repo.Close()
		five.repo.Close()
		for id := range five.events {
			if len(zero.events[id]) > 0 {
				t.Errorf("both databases heard of session %s", id)
			}
		}
	})
}
