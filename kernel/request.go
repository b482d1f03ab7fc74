package kernel

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tensorrepl/tensorrepl/kernel/internal/content"
	"github.com/tensorrepl/tensorrepl/kernel/zmtp"
	"github.com/tensorrepl/tensorrepl/repl"
)

// request is a verified message, and the way back to its sender.
type request struct {
	message
	peer *zmtp.Peer
}

// verified passes on only the messages that are well formed and signed.
func (k *Kernel) verified(handle func(*request)) func(*zmtp.Peer, zmtp.Message) bool {
	return func(from *zmtp.Peer, frames zmtp.Message) bool {
		m, err := k.codec.decode(frames)
		if err != nil {
			k.log.Printf("ignored a message: %v", err)
			return false
		}
		handle(&request{m, from})
		return true
	}
}

// answer sends the reply, if there is one, between the busy and idle statuses.
func (k *Kernel) answer(r *request, reply func(*request) object) {
	k.publish(r.header, "status", object{"execution_state": "busy"})
	body := reply(r)
	if name, ok := strings.CutSuffix(r.kind, "_request"); ok {
		r.peer.Reply(k.codec.encode(r.route, name+"_reply", r.header, body))
	}
	k.publish(r.header, "status", object{"execution_state": "idle"})
	if r.kind == "shutdown_request" {
		k.stop()
	}
}

func (k *Kernel) shellReply(r *request) object {
	switch r.kind {
	case "execute_request":
		ctx, finish := k.queue.begin(k.alive)
		defer finish()
		return handle(r, func(e execution) object { return k.execute(ctx, r, e) })
	case "complete_request":
		return handle(r, k.complete)
	case "inspect_request":
		return handle(r, k.inspect)
	case "is_complete_request":
		return handle(r, k.isComplete)
	case "history_request":
		return handle(r, k.history.reply)
	case "comm_info_request":
		return object{"status": "ok", "comms": object{}}
	case "comm_open":
		return handle(r, func(c comm) object { // no target exists, and the protocol says to close at once
			k.publish(r.header, "comm_close", object{"comm_id": c.ID, "data": object{}})
			return nil
		})
	}
	return k.controlReply(r) // kernel_info goes on either channel, and older clients shut down on this one
}

type comm struct {
	ID string `json:"comm_id"`
}

type shutdown struct {
	Restart bool `json:"restart"`
}

func (k *Kernel) controlReply(r *request) object {
	switch r.kind {
	case "kernel_info_request":
		return k.info()
	case "interrupt_request":
		k.Interrupt()
		return object{"status": "ok"}
	case "shutdown_request":
		return handle(r, func(s shutdown) object { return object{"status": "ok", "restart": s.Restart} })
	}
	return refusal(fmt.Sprintf("%s is not supported on this channel", r.kind))
}

// handle parses a request's content for a reply function.
func handle[Content any](r *request, reply func(Content) object) object {
	var parsed Content
	if err := json.Unmarshal(r.content, &parsed); err != nil {
		return refusal(fmt.Sprintf("the content of %s is malformed: %v", r.kind, err))
	}
	return reply(parsed)
}

// refusal answers a request that cannot be served, since a client would wait for ever on silence.
func refusal(why string) object {
	return errorReply(&repl.Failure{Kind: "bad request", Message: why})
}

func errorReply(failure *repl.Failure) object {
	e := content.NewError(failure)
	return object{"status": "error", "ename": e.Name, "evalue": e.Value, "traceback": e.Traceback}
}

func (k *Kernel) info() object {
	return object{
		"status":                 "ok",
		"protocol_version":       content.ProtocolVersion,
		"implementation":         content.KernelName,
		"implementation_version": k.version,
		"language_info":          content.LanguageInfo(),
		"banner":                 "tensorrepl " + k.version + ": Go with ragged tensors. Type %help to begin.",
		"debugger":               false,
		"supported_features":     []string{},
		"help_links":             []object{{"text": "Go standard library", "url": "https://pkg.go.dev/std"}},
	}
}
