// Package worker runs a session in a child process, so that nothing a cell does takes a front end down.
//
// [Start] is the front end's side, the supervisor. It runs this same program with [Argument], and the
// program then calls [Serve]. Four pipes join the two: requests, events, and the worker's real standard
// output and error, which also carry what compiled code and child processes print.
//
// Pipes keep no order among themselves. So before each event that the user sees, the worker writes a secret
// mark to both streams, and the supervisor passes on their text up to the marks, then the event, then the rest.
//
// When the worker dies, or ignores an interrupt and is killed, the cell fails with the cause and the names
// that were lost. The next request starts a worker in the same folder, environment and device.
//
// It is not for other programs to import: its names may change in any release.
package worker

// Argument is the only command-line argument of a worker.
const Argument = "__worker"
