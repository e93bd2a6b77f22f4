package list

import (
	"cmp"
	"slices"
	"strings"
)

// A fit is how well an item answers what was typed. The closest are listed first.
type fit int

const (
	isName      fit = iota // or an alias
	beginsName             // likewise
	beginsWords            // each word typed begins a word of its group or its names
	isCommand              // a name, and then an argument
	withinName             // somewhere in a name
	withinAbout            // each word typed is somewhere in what is said of it
	doesNotMatch
)

// A match is an item that passes the filter.
type match struct {
	*Item
	fit      fit
	argument string
}

// People do not remember whether a name has a hyphen, an underscore or a space.
var separators = strings.NewReplacer("-", " ", "_", " ")

func plain(s string) string { return separators.Replace(strings.ToLower(s)) }

// matching lists the items that answer what was typed.
func matching(items []Item, typed string) (matches []match) {
	typed = strings.TrimSpace(typed)
	for i := range items {
		m := items[i].match(typed)
		if m.fit != doesNotMatch {
			matches = append(matches, m)
		}
	}
	// Of two commands, the one with the longer name is meant: "step scale 3" does not set the step.
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Or(int(a.fit-b.fit), len(a.argument)-len(b.argument)) })
	return matches
}

func (item *Item) match(typed string) match {
	if typed == "" {
		return match{Item: item}
	}
	names := []string{plain(item.Name)}
	for _, alias := range item.Aliases {
		names = append(names, plain(alias))
	}
	wanted := plain(typed)
	kind, _, _ := strings.Cut(item.Group, " ") // the 1 of "lane 1" would match "step 1"
	words := " " + plain(kind) + " " + strings.Join(names, " ")
	eachWordIn := func(text, before string) bool {
		return !slices.ContainsFunc(strings.Fields(wanted), func(word string) bool { return !strings.Contains(text, before+word) })
	}
	m := match{Item: item, fit: doesNotMatch}
	switch argument := item.argument(typed, names); {
	case slices.Contains(names, wanted):
		m.fit = isName
	case slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name, wanted) }):
		m.fit = beginsName
	case eachWordIn(words, " "):
		m.fit = beginsWords
	case argument != "":
		m.fit, m.argument = isCommand, argument
	case strings.Contains(words, wanted):
		m.fit = withinName
	case eachWordIn(words+" "+plain(item.About+" "+item.Keywords), ""):
		m.fit = withinAbout
	}
	return m
}

// argument is what follows the longest of the names in "name value" or "name=value", as it was typed.
func (item *Item) argument(typed string, names []string) (argument string) {
	longest := 0
	for _, name := range names {
		n := len(name)
		if item.TakesArgument && n > longest && n < len(typed) && plain(typed[:n]) == name && strings.ContainsRune(" =", rune(typed[n])) {
			longest, argument = n, strings.TrimLeft(typed[n:], " =")
		}
	}
	return argument
}
