// Package classroom tests what a shared Linux machine needs: many kernels under JupyterHub, a container's limits,
// and private files.
package classroom
