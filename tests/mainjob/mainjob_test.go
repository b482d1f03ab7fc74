package mainjob

import (
	"testing"

	"github.com/tensorrepl/tensorrepl/tests/internal/binary"
)

func TestInTheTerminal(t *testing.T) { InTheTerminal(t, binary.Path(t)) }

func TestInTheKernel(t *testing.T) { InTheKernel(t, binary.Path(t)) }
