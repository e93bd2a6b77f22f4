package presets

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"driftscope/presets/catalogue"
	"driftscope/presets/internal/rule"
	"driftscope/presets/internal/schema"
)

// An Identity is all that decides a run's result: its settings, the rules that its lanes run, the
// changes that its events make and the contents of its files. Labels, captions and views are no part of it.
type Identity []fact

type fact struct{ key, value string }

// Identity is that of the built scenario.
func (b *Built) Identity() Identity { return b.IdentityOf(b.Scenario) }

// Fingerprint is that of the built scenario's [Identity].
func (b *Built) Fingerprint() string { return b.Identity().Fingerprint() }

// IdentityOf is that of a scenario on the same problem, such as [Scenario.At] gives.
func (b *Built) IdentityOf(s *Scenario) Identity {
	id := Identity{{"files", b.instance.Digest}, {"stride", fmt.Sprint(b.Plan.Stride)}}
	note := func(when, key string, v catalogue.Value) {
		if strings.HasSuffix(key, ".label") {
			return
		}
		id = append(id, fact{key, when + v.TOML()})
		if lane, isMethod := strings.CutSuffix(key, ".method"); isMethod {
			id = append(id, ruleFacts(lane, s.settings.Rule(v.String()))...)
			if digest := b.optimizers.digests[v.String()]; digest != "" {
				id = append(id, fact{lane + ".rule.file", digest})
			}
		}
	}
	for f := range s.eachField {
		switch {
		case !f.Restarts && !IsEventKey(f.Key), f.Value.IsZero():
		case f.Key == "rank_by", schema.IsSearch(f.Parameter), f.Key == "diverge_at" && f.IsDefault:
		case f.Kind == catalogue.KindPath:
			note("", f.Key, Text("a file")) // its contents count, and not its name
		default:
			note("", f.Key, f.Value)
		}
	}
	for _, e := range s.events {
		for _, a := range e.Set {
			note(fmt.Sprintf("at %d: ", e.At), a.Key, a.Value)
		}
	}
	return id
}

func ruleFacts(lane string, table rule.Table) (facts []fact) {
	for _, a := range table {
		if a.Key != "summary" && a.Key != "source" {
			facts = append(facts, fact{lane + ".rule." + a.Key, a.Value.TOML()})
		}
	}
	slices.SortFunc(facts, func(a, b fact) int { return cmp.Compare(a.key, b.key) })
	return facts
}

// And adds what else decides a study's result, such as its grid.
func (id Identity) And(values ...string) Identity {
	id = slices.Clip(id)
	for _, v := range values {
		id = append(id, fact{"study", v})
	}
	return id
}

// Without leaves out the settings with some keys.
func (id Identity) Without(ignored func(key string) bool) Identity {
	return slices.DeleteFunc(slices.Clone(id), func(f fact) bool { return ignored(f.key) })
}

// OfLane keeps what decides the result of one lane, wherever it stands among the others.
func (id Identity) OfLane(lane int) (own Identity) {
	for _, f := range id {
		switch index, short, ofLane := schema.SplitLaneKey(f.key); {
		case !ofLane:
			own = append(own, f)
		case index == lane:
			own = append(own, fact{"lane." + short, f.value})
		}
	}
	return own
}

// Shared keeps what all lanes have in common.
func (id Identity) Shared() Identity { return id.OfLane(-1) }

// Fingerprint is a SHA-256 in hexadecimal. Equal fingerprints mean equal results from one build of the program.
func (id Identity) Fingerprint() string {
	hash := sha256.New()
	for _, f := range id {
		fmt.Fprintf(hash, "%q %q\n", f.key, f.value)
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// SHA256 is that of the file from which the problem was read, or "" if there is none.
func (b *Built) SHA256() string { return b.instance.SHA256 }

// Settings lists the keys that decide the result at the start, as --set takes them.
func (b *Built) Settings() (settings []Assignment) {
	for _, f := range b.Fields(-1) {
		if !f.Value.IsZero() && (f.Restarts || IsEventKey(f.Key)) {
			settings = append(settings, Assignment{Key: f.Key, Value: f.Value})
		}
	}
	for _, r := range b.Scenario.settings.Rules {
		for _, a := range r.Table {
			settings = append(settings, Assignment{Key: schema.RulePrefix + r.Name + "." + a.Key, Value: a.Value})
		}
	}
	return settings
}
