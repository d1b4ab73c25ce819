// Package topology tests the library, in-process, on the ways in which Redis is run
// in production: with passwords, ACLs and TLS, behind Sentinel, and as a Cluster.
package topology
