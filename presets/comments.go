package presets

import (
	"slices"
	"strconv"
	"strings"

	"driftscope/presets/internal/schema"
)

// This file keeps a file's comments with their lanes, events and rules while those come and go.

// gone is the number of a lane or an event that the scenario no longer has.
const gone = 0

// renumbered returns the comments with the tables of one array, "lane" or "event", numbered anew.
func renumbered(comments []schema.Comment, array string, to func(number int) int) []schema.Comment {
	comments = slices.Clone(comments)
	for i, c := range comments {
		parts := strings.Split(c.Path, ".")
		if parts[0] != array || len(parts) < 2 {
			continue
		}
		number, _ := strconv.Atoi(parts[1])
		parts[1] = strconv.Itoa(to(number))
		comments[i].Path = strings.Join(parts, ".")
	}
	return comments
}

// readComments numbers the events by the lines on which they were read, which stay with them.
func readComments(source []byte, d *schema.Document) []schema.Comment {
	return renumbered(schema.Comments(source), "event", func(number int) int { return d.Lines["event."+strconv.Itoa(number)] })
}

// writtenComments numbers the events as they will be written.
func (s *Scenario) writtenComments() []schema.Comment {
	numbers := map[int]int{}
	for i, e := range slices.Backward(s.events) {
		numbers[e.line] = i + 1
	}
	return renumbered(s.comments, "event", func(line int) int { return numbers[line] })
}

// ruleComments parts the comments in one [method.NAME] table from the others.
func (s *Scenario) ruleComments(name string) (own, others []schema.Comment) {
	for _, c := range s.comments {
		if strings.HasPrefix(c.Path+".", schema.RulePrefix+name+".") {
			own = append(own, c)
		} else {
			others = append(others, c)
		}
	}
	return own, others
}

// withRuleComments gives a rule the comments of its source, in place of those that it had.
func (s *Scenario) withRuleComments(name, source string) []schema.Comment {
	_, comments := s.ruleComments(name)
	for _, c := range schema.Comments([]byte(source)) {
		if c.Path == "" {
			c.Path = schema.RulePrefix + name
		}
		comments = append(comments, c)
	}
	return comments
}

// WithoutComments returns the scenario for those who may run it but not read its file.
func (s *Scenario) WithoutComments() *Scenario {
	bare := *s
	bare.comments = nil
	return &bare
}
