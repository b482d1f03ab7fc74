package magic

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/tensorrepl/tensorrepl/devices"
	"github.com/tensorrepl/tensorrepl/internal/fault"
)

func environment(c *call) error {
	if c.Argument == "" {
		listEnvironment(c)
		return nil
	}
	if i := strings.IndexAny(c.Argument, "= \t"); i >= 0 {
		value := strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(c.Argument[i:]), "="))
		return os.Setenv(c.Argument[:i], unquote(value))
	}
	value, set := os.LookupEnv(c.Argument)
	if !set {
		return fmt.Errorf("%s is not set", c.Argument)
	}
	c.printf("%s\n", printable(value))
	return nil
}

// listEnvironment hides what looks like a secret, because notebooks are shared with their output.
func listEnvironment(c *call) {
	secretName := regexp.MustCompile(`(?i)key|token|secret|pass|auth|credential|cookie|private|[_a-z]pwd$`)
	urlLogin := regexp.MustCompile(`://[^/\s]*@`)
	var list strings.Builder
	for _, entry := range slices.Sorted(slices.Values(os.Environ())) {
		name, value, _ := strings.Cut(entry, "=")
		if secretName.MatchString(name) && name != "OLDPWD" {
			value = "<hidden>"
		}
		fmt.Fprintln(&list, printable(name)+"="+printable(urlLogin.ReplaceAllString(value, "://<hidden>@")))
	}
	c.printf("%s", &list)
}

func device(c *call) error {
	if c.Argument != "" {
		if err := devices.Use(unquote(c.Argument)); err != nil {
			return err
		}
		c.printf("new tensors are made on %s\n", devices.Current().Name())
		return nil
	}
	var rows [][]string
	for _, d := range devices.List() {
		marker := " "
		if d == devices.Current() {
			marker = "*"
		}
		rows = append(rows, []string{marker + " " + d.Name(), d.Model(), fault.Bytes(d.Memory())})
	}
	c.printf("%s", table(rows))
	if why := devices.Missing(); why != nil {
		c.printf("%v\n", why)
	}
	return nil
}

func reset(c *call) error {
	if c.flag("-f"); c.Argument != "" { // IPython's users add -f; anything else may ask for less than everything
		return errUsage
	}
	c.session.Reset()
	return nil
}
