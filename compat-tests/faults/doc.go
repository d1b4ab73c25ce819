// Package faults tests what is left in a real Redis, and what a real Spring Boot
// application then answers, when requests race, connections break, Redis is full or
// a clock is wrong.
package faults
