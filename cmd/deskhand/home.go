package main

import "os"

// A flag reads the same in every shell and in every host's settings, which a variable does not.
func init() {
	root.PersistentFlags().Func("home", "keep settings and state in this `folder`, as DESKHAND_HOME does", func(dir string) error {
		return os.Setenv("DESKHAND_HOME", dir)
	})
}
