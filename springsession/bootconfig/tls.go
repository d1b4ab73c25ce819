package bootconfig

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"strconv"
	"strings"
)

// bindTLS returns nil if the keys do not ask for TLS.
func (c *config) bindTLS() *tls.Config {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if c.boot < 3_01_00 {
		enabled := c.under(redisPrefix, "ssl", "false").bool(false)
		if c.checkOtherTLSKey("ssl.enabled", enabled); !enabled {
			return nil
		}
		return config
	}
	bundle := c.since(0, "ssl.bundle")
	enabled := c.under(redisPrefix, "ssl.enabled", strconv.FormatBool(bundle.text != "")).bool(bundle.text != "")
	if c.checkOtherTLSKey("ssl", enabled); !enabled {
		return nil
	}
	if verify := c.since(4_00_00, "ssl.verify-hostname"); !verify.bool(true) {
		c.failf(verify.entry, "skipping the check of the host name is not supported: make the client yourself, and set Options.Client")
	}
	if bundle.text != "" {
		c.bindBundle(bundle, config)
	}
	return config
}

// checkOtherTLSKey checks the key that switches TLS on in other releases: ssl became ssl.enabled in 3.1.
func (c *config) checkOtherTLSKey(name string, enabled bool) {
	for _, p := range redisPrefix {
		if v := c.get(p + name); v.bool(enabled) != enabled {
			c.failf(v.entry, "Boot %v ignores or refuses this key, which is ssl up to 3.0 and ssl.enabled after: check Options.Boot, or remove the key", c.boot)
		}
	}
}

func (c *config) bindBundle(bundle value, config *tls.Config) {
	prefix := "spring.ssl.bundle.pem." + bundle.text + "."
	trusted, certificate := c.get(prefix+"truststore.certificate"), c.get(prefix+"keystore.certificate")
	if !trusted.set && !certificate.set {
		c.failf(bundle.entry, "there is no PEM bundle of that name; JKS and PKCS12 are not supported: convert it, or set Options.Client")
	}
	if password := c.get(prefix + "keystore.private-key-password"); password.text != "" {
		c.failf(password.entry, "an encrypted private key is not supported: decrypt it, or set Options.Client")
	}
	if trusted.set {
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(c.pem(trusted)) {
			c.failf(trusted.entry, "it holds no PEM certificate")
		}
	}
	if certificate.set {
		pair, err := tls.X509KeyPair(c.pem(certificate), c.pem(c.get(prefix+"keystore.private-key")))
		c.fail(certificate.entry, err)
		config.Certificates = []tls.Certificate{pair}
	}
}

// pem returns PEM text that a key holds or points to.
func (c *config) pem(v value) []byte {
	if strings.Contains(v.text, "-----BEGIN") {
		return []byte(v.text)
	}
	if encoded, ok := strings.CutPrefix(v.text, "base64:"); ok {
		data, err := base64.StdEncoding.DecodeString(encoded)
		c.fail(v.entry, err)
		return data
	}
	path, found := c.resource(v.text, ".")
	if !found || v.text == "" {
		c.failf(v.entry, "the file that it names does not exist")
		return nil
	}
	data, err := readFile(path)
	c.fail(v.entry, err)
	return data
}
