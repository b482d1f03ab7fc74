package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/tensorrepl/tensorrepl/kernel/spec"
)

// placeFlags are Jupyter's usual ways to say where a kernel is installed.
type placeFlags struct {
	given     spec.Place
	sysPrefix bool
}

func (p *placeFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Bool("user", false, "use this user's Jupyter folder (the default)")
	flags.BoolVar(&p.sysPrefix, "sys-prefix", false, "use the active Python environment")
	flags.StringVar(&p.given.Prefix, "prefix", "", "use `DIR`/share/jupyter")
	flags.StringVar(&p.given.Name, "name", kernelName(), "the kernel's `name`")
	cmd.MarkFlagsMutuallyExclusive("user", "sys-prefix", "prefix")
	_ = cmd.MarkFlagDirname("prefix") // fails only for a flag that is not there
}

func (p *placeFlags) place(cmd *cobra.Command) (place spec.Place, err error) {
	place = p.given
	if cmd.Flags().Changed("prefix") && place.Prefix == "" {
		return place, errors.New("--prefix is empty")
	}
	if p.sysPrefix {
		place.Prefix, err = spec.SysPrefix()
	}
	return place, err
}
