// Package forwardauth tests examples/forwardauth and its nginx.conf, with a real nginx and a Spring app's logins.
package forwardauth
