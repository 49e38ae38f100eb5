package browser

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// window is Firefox or WebKit, driven by W3C WebDriver, on a system that prefers dark.
type window struct {
	*testing.T
	session string // the address under which its commands go
	home    string // where it saves downloads
}

type object = map[string]any

func openFirefox(t *testing.T) window {
	driver, firefox, home := program(t, "geckodriver"), program(t, "firefox-esr", "firefox"), newHome(t)
	return openWindow(t, home, exec.Command(driver), object{"moz:firefoxOptions": object{
		"binary": firefox, "args": []string{"-headless"},
		"prefs": object{
			"ui.systemUsesDarkTheme": 1, "browser.download.folderList": 2, "browser.download.dir": home,
			// With no names and no proxy, it cannot call its maker's services.
			"network.dns.disabled": true, "network.proxy.type": 0,
		},
	}})
}

// WebKitGTK cannot run without a display, so it gets one of its own.
func openWebKit(t *testing.T) window {
	driver := exec.Command(program(t, "WebKitWebDriver"))
	screen := exec.Command(program(t, "Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x800x24")
	output, err := screen.StdoutPipe()
	check(t, err)
	start(t, screen)
	display, err := bufio.NewReader(output).ReadString('\n')
	check(t, err)
	driver.Env = []string{
		"DISPLAY=:" + strings.TrimSpace(display), "GTK_THEME=Adwaita:dark", "WEBKIT_DISABLE_COMPOSITING_MODE=1",
	}
	return openWindow(t, newHome(t), driver, object{})
}

// program gives the path of the first of these that is installed.
func program(t *testing.T, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	missingTool(t, names[0]+" is not on PATH")
	return ""
}

// newHome is not t.TempDir, which fails the test if a browser's last process still writes there.
func newHome(t *testing.T) string {
	home, err := os.MkdirTemp("", "report-browser")
	check(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(home) })
	return home
}

// start runs a command until the test ends.
func start(t *testing.T, command *exec.Cmd) {
	check(t, command.Start())
	t.Cleanup(func() {
		_ = command.Process.Signal(os.Interrupt)
		_ = command.Wait()
	})
}

func openWindow(t *testing.T, home string, driver *exec.Cmd, capabilities object) window {
	vacant, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	check(t, vacant.Close())
	driver.Args = append(driver.Args, fmt.Sprint("--port=", vacant.Addr().(*net.TCPAddr).Port))
	driver.Env = append(driver.Env, "HOME="+home, "PATH="+os.Getenv("PATH"))
	start(t, driver)
	server := "http://" + vacant.Addr().String()
	eventually(t, "the driver's readiness", true, func() (string, error) {
		status, err := send[struct{ Ready bool }](http.MethodGet, server+"/status", nil)
		return fmt.Sprint(status.Ready), err
	})
	capabilities["timeouts"] = object{"script": patience.Milliseconds()}
	request := object{"capabilities": object{"alwaysMatch": capabilities}}
	session, err := send[struct{ SessionID string }](http.MethodPost, server+"/session", request)
	check(t, err)
	w := window{t, server + "/session/" + session.SessionID, home}
	t.Cleanup(func() {
		_, err := send[any](http.MethodDelete, w.session, nil)
		check(t, err)
	})
	w.post("/window/rect", object{"width": 1280, "height": 800})
	return w
}

// patience is how long any one step may take on a busy machine.
const patience = 2 * time.Minute

// send gives the value of the driver's answer to a command.
func send[T any](method, address string, parameters object) (value T, err error) {
	var body []byte
	if parameters != nil {
		body, _ = json.Marshal(parameters) // only text, numbers and lists
	}
	request, err := http.NewRequest(method, address, bytes.NewReader(body))
	if err != nil {
		return value, err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := (&http.Client{Timeout: patience}).Do(request)
	if err != nil {
		return value, err
	}
	defer response.Body.Close()
	var answer struct{ Value json.RawMessage }
	if err := json.NewDecoder(response.Body).Decode(&answer); err != nil {
		return value, err
	}
	if response.StatusCode != http.StatusOK {
		return value, fmt.Errorf("%s: %s", address, answer.Value)
	}
	err = json.Unmarshal(answer.Value, &value)
	return value, err
}

func (w window) post(command string, parameters object) {
	w.Helper()
	_, err := send[any](http.MethodPost, w.session+command, parameters)
	check(w.T, err)
}

func (w window) visit(address string) {
	w.Helper()
	w.post("/url", object{"url": address})
}

// expect waits for an expression, which may use the probes, to have the wanted text.
func (w window) expect(expression string, want any) {
	w.Helper()
	script := probes + "return settled().then(() => " + expression + ").then(String)"
	eventually(w.T, expression, want, func() (string, error) {
		return send[string](http.MethodPost, w.session+"/execute/sync", object{"script": script, "args": []any{}})
	})
}

func (w window) press(key string) {
	w.Helper()
	strokes := []object{{"type": "keyDown", "value": key}, {"type": "keyUp", "value": key}}
	w.post("/actions", object{"actions": []object{{"type": "key", "id": "keyboard", "actions": strokes}}})
}

func (w window) click(selector string) {
	w.Helper()
	const elementKey = "element-6066-11e4-a52e-4f735466cecf" // fixed by the standard
	query := object{"using": "css selector", "value": selector}
	found, err := send[map[string]string](http.MethodPost, w.session+"/element", query)
	check(w.T, err)
	w.post("/element/"+found[elementKey]+"/click", object{})
}
