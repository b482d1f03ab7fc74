// Command static is the least program that asks for a GPU.
package main

import (
	"fmt"

	"github.com/tensorrepl/tensorrepl/devices"
)

func main() { fmt.Println(devices.Use("gpu")) }
