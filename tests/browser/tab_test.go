// Package browser tests charts and notebooks in Chromium, which can reach only the tests' own servers.
package browser

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/chromedp"

	"github.com/tensorrepl/tensorrepl/internal/testenv"
)

var screenshots = flag.String("screenshots", "", "a folder in which to leave pictures of the pages")

const (
	echartsVariable = "TENSORREPL_ECHARTS"
	patience        = 90 * time.Second // for a loaded machine; nothing waits this long when it works

	// JupyterLab 4.6 asks its debugger for modules after an execute_reply, even if the kernel has none.
	labsOwnError = "Error: No active debugger session"
)

// echarts returns the path of echarts.min.js from the npm package.
func echarts(t *testing.T) string {
	t.Helper()
	path := os.Getenv(echartsVariable)
	if path == "" {
		testenv.Missing(t, echartsVariable+" to name dist/echarts.min.js of the npm package echarts")
	}
	return path
}

// tab is a browser with one page.
type tab struct {
	t   *testing.T
	ctx context.Context

	mu     sync.Mutex
	errors []string
}

func newTab(t *testing.T) *tab {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(testenv.Tool(t, "chromium")), chromedp.WindowSize(1280, 1000), chromedp.DisableGPU,
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true))
	allocator, stopBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeTab := chromedp.NewContext(allocator)
	t.Cleanup(func() { closeTab(); stopBrowser() })

	b := &tab{t: t, ctx: ctx}
	messages := chromedp.Console(ctx)
	go func() {
		for m, err := range messages {
			if err == nil && (m.IsException() || m.Type == chromedp.ConsoleError) && !strings.HasSuffix(m.Text, labsOwnError) {
				b.mu.Lock()
				b.errors = append(b.errors, m.Text+" "+m.URL)
				b.mu.Unlock()
			}
		}
	}()
	return b
}

// mockInternet answers every https request with a script, or fails it if there is none.
func (b *tab) mockInternet(script []byte) {
	requests := chromedp.Events(b.ctx, fetch.RequestPaused)
	if _, err := chromedp.Call(b.ctx, fetch.Enable, fetch.EnableParams{Patterns: []*fetch.RequestPattern{{URLPattern: "https://*"}}}); err != nil {
		b.t.Fatal(err)
	}
	go func() {
		// A call fails only once the tab has closed.
		for request, err := range requests {
			if err != nil {
				return
			}
			answer := fetch.FulfillRequestParams{RequestID: request.RequestID, ResponseCode: 503, Body: []byte(" ")}
			if script != nil {
				answer.ResponseCode, answer.Body = 200, script
				answer.ResponseHeaders = []*fetch.HeaderEntry{{Name: "Access-Control-Allow-Origin", Value: "*"}}
			}
			_, _ = chromedp.Call(b.ctx, fetch.FulfillRequest, answer)
		}
	}()
}

func (b *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, actions...); err != nil {
		b.t.Fatal(err)
	}
}

// eval returns the value of a JavaScript expression, or of the promise that it gives.
func eval[T any](b *tab, expression string) T {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	value, err := chromedp.Run(ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	if err != nil {
		b.t.Fatalf("%s: %v", expression, err)
	}
	return value
}

// await waits until a JavaScript expression is true, doing something before each look.
func (b *tab) await(expression string, before ...func()) {
	b.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(50 * time.Millisecond) {
		for _, do := range before {
			do()
		}
		if eval[bool](b, "Boolean("+expression+")") {
			return
		}
		if time.Now().After(deadline) {
			b.screenshot("failure")
			b.t.Fatalf("never true: %s\nconsole: %q\npage: %.3000s", expression, b.consoleErrors(), eval[string](b, "document.body.innerText"))
		}
	}
}

// centre scrolls to the element that a JavaScript expression gives, and returns where it is.
func (b *tab) centre(element string) (x, y float64) {
	b.t.Helper()
	at := eval[[2]float64](b, fmt.Sprintf(`(e => {
		e.scrollIntoView({block: "center"});
		const box = e.getBoundingClientRect();
		return [box.x + box.width / 2, box.y + box.height / 2];
	})(%s)`, element))
	return at[0], at[1]
}

// label returns an expression for the last text of a live chart that reads exactly so.
func label(chart, text string) string {
	return fmt.Sprintf(`[...%s.querySelectorAll("svg text")].findLast(e => e.textContent === %q)`, chart, text)
}

// hover points at a label of a live chart until the tooltip reads want.
func (b *tab) hover(chart, text, want string) {
	b.t.Helper()
	b.await(label(chart, text))
	b.await(fmt.Sprintf(`%s.querySelector(".tensorrepl-tip")?.textContent === %q`, chart, want), func() {
		x, y := b.centre(label(chart, text))
		b.do(chromedp.MouseEvent("mouseMoved", x, y))
	})
}

func (b *tab) consoleErrors() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.errors
}

func (b *tab) checkConsole() {
	b.t.Helper()
	if errors := b.consoleErrors(); len(errors) > 0 {
		b.t.Errorf("the console shows:\n%s", strings.Join(errors, "\n"))
	}
}

func (b *tab) screenshot(name string) {
	b.t.Helper()
	if *screenshots == "" {
		return
	}
	picture, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
	if err == nil {
		err = os.WriteFile(filepath.Join(*screenshots, name+".png"), picture, 0o666)
	}
	if err != nil {
		b.t.Error(err)
	}
}
