package bootconfig_test

import (
	"fmt"
	"log"
	"net/http"

	"github.com/springsessiongo/spring-session-go/springsession/bootconfig"
)

func ExampleLoad() {
	settings, err := bootconfig.Load(bootconfig.Options{Boot: "3.5", Profiles: []string{"prod"}}, "testdata/application.yml")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(settings.Redis.Addrs, settings.Layout, settings.Repository.Namespace, settings.Repository.Timeout)
	// Output: [redis.example:6379] indexed shop 45m0s
}

func ExampleSettings_NewManager() {
	settings, err := bootconfig.Load(bootconfig.Options{Boot: "3.5", Profiles: []string{"prod"}}, "src/main/resources")
	if err != nil {
		log.Fatal(err)
	}
	settings.Cookie.JVMRoute = "node1" // amend whatever the Java code sets
	manager, err := settings.NewManager()
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = settings.Client.Close() }()
	http.Handle("/", manager.Handler(http.NotFoundHandler()))
}
