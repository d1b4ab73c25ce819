// Package gen tests springsession gen: its output is compiled and run, and a JVM judges what that writes.
package gen
