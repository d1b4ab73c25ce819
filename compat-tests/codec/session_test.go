package codec

import (
	"errors"
	"io"
	"net/http"
	"net/http/cookiejar"
	"strings"
	"testing"

	"github.com/springsessiongo/spring-session-go/compat-tests/internal/harness"
	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestSpringSeesACartEditedByGetAndSet(t *testing.T) {
	app := harness.SharedApp(t, harness.Java{Boot: harness.Boot35, Args: []string{"--spring.main.sources=fixture.codec.Routes"}})
	browser := &http.Client{Jar: must(cookiejar.New(nil))}
	put := func(path, description string) string {
		request := must(http.NewRequestWithContext(t.Context(), http.MethodPut, app.URL()+path, strings.NewReader(description)))
		request.Header.Set("Content-Type", "text/plain")
		response, err := browser.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		return string(must(io.ReadAll(response.Body)))
	}
	before, after := cartOf(itemA+itemB, `"SPRING"`), cartOf(itemA+moreOfB, "null")
	id := put("/codec/store/cart", before)

	repo := must(redisrepo.New(harness.NewClient(t, app.Redis, 0), redisrepo.Plain, nil))
	session := must(must(springsession.NewManager(repo, nil)).Open(t.Context(), id))
	cart := must(springsession.Get[partialCart](session, "cart"))
	cart.Items[1].Quantity++
	cart.Coupon = nil
	if err := errors.Join(session.Set("cart", cart), session.Save(t.Context())); err != nil {
		t.Fatal(err)
	}

	if verdict := put("/codec/check/cart", after); verdict != "ok" {
		t.Errorf("Spring: %s", verdict)
	}
	if verdict := put("/codec/check/cart", before); !strings.Contains(verdict, "quantity: want 2, got 3") {
		t.Errorf("Spring, of the cart as it was: %s", verdict)
	}
}
