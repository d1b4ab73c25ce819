# Needs Go, a JDK (17 or later), Maven and, for -race, a C compiler. scripts/get installs the rest.

MODULES := . compat-tests
GOLANGCI_LINT := golangci-lint-v2.15.0
REDIS_BUILDS := redis-server-6.2 redis-server-8 valkey-server-9
FUZZTIME ?= 10s
BENCHFLAGS ?=

export PATH := $(CURDIR)/.tools/bin:$(PATH)

# $(call in_modules,COMMAND) runs a command in every module, and fails at the end if it failed in any.
in_modules = @status=0; for m in $(MODULES); do echo "$$m: $(1)"; (cd $$m && $(1)) || status=1; done; exit $$status

.PHONY: help demo test lint fuzz bench bench-requests bench-far bench-codec bench-wide bench-expiry jdk

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-14s %s\n", $$1, $$2 }' Makefile

demo: jdk ## Walk one session through a Spring Boot app and the gin example
	@go run -C compat-tests ./cmd/demo

test: export PATH := $(PATH):/usr/sbin
test: jdk ## Run every test, with real Redis servers, JVMs and nginx
	@scripts/get redis-server wrk nginx $(REDIS_BUILDS)
	$(call in_modules,go test -race -count=1 -timeout=20m ./...)

lint: ## Run the compiler, go vet and golangci-lint
	@scripts/get $(GOLANGCI_LINT)
	$(call in_modules,go build ./... && go vet ./... && $(GOLANGCI_LINT) run ./...)

fuzz: ## Run each fuzz target for FUZZTIME (10s)
	@scripts/fuzz $(FUZZTIME) $(MODULES)

bench: bench-requests bench-far bench-codec bench-wide bench-expiry ## Run every benchmark, which takes about 20 minutes

bench-requests: jdk ## Measure gin beside Spring Boot and scs; BENCHFLAGS=-h lists the choices
	@scripts/get redis-server wrk
	@go run -C compat-tests ./cmd/bench $(BENCHFLAGS)

bench-far: ## The same with 1 ms between the server and Redis
	@$(MAKE) -s bench-requests BENCHFLAGS='-delay 1ms -layouts indexed -contenders spring,gin,scs'

bench-codec: jdk ## Measure javaser beside the JVM's own serialization
	@go run -C compat-tests ./cmd/codecbench

bench-wide: jdk ## Time each feature, on every framework and layout and on a million sessions
	@scripts/get redis-server
	@go run -C compat-tests ./cmd/widebench

bench-expiry: ## Report 100,000 sessions that expire in one minute
	@scripts/get redis-server
	@go run -C compat-tests ./cmd/expirybench

jdk:
	@for program in java javac mvn; do \
		command -v $$program >/dev/null || { echo "$$program is not on PATH: install a JDK (17 or later) and Maven" >&2; exit 1; }; \
	done
