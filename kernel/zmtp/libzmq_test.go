package zmtp

import (
	"os/exec"
	"testing"

	"github.com/tensorrepl/tensorrepl/internal/testenv"
)

func TestAgainstLibzmq(t *testing.T) {
	python := testenv.JupyterPython(t) // it has pyzmq
	routerListener, publisherListener, echoListener := listen(t), listen(t), listen(t)
	pub := NewPublisher(publisherListener, quiet(), greet)
	defer pub.Close()
	defer NewEcho(echoListener, quiet()).Close()
	defer NewRouter(routerListener, quiet(), func(from *Peer, message Message) bool {
		pub.Publish(message)
		return from.Send(append(message, []byte(from.Identity())))
	}).Close()

	out, err := exec.CommandContext(t.Context(), python, "testdata/libzmq_peer.py",
		routerListener.Addr().String(), publisherListener.Addr().String(), echoListener.Addr().String()).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}
