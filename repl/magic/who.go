package magic

func who(c *call) error {
	var rows [][]string
	for _, v := range c.session.Engine().Variables() {
		rows = append(rows, []string{v.Name, v.Type})
	}
	c.printf("%s", table(rows))
	return nil
}
