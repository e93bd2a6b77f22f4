package presets

import (
	"errors"
	"io"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"driftscope/core"
	"driftscope/core/spelling"
	"driftscope/presets/catalogue"
	"driftscope/presets/internal/schema"
)

// Format is the version of the scenario format that this package reads and writes.
const Format = 1

// Parse reads a scenario in TOML. Messages call it file, and a relative
// path starts from the working directory.
func Parse(file string, r io.Reader) (*Scenario, error) {
	s, err := parse(r)
	if err != nil {
		fault, _ := errors.AsType[*Error](schema.Blame(0, "", err))
		fault.File = file
		return nil, fault
	}
	s.file = file
	return s, nil
}

func parse(r io.Reader) (*Scenario, error) {
	source, err := io.ReadAll(io.LimitReader(r, maxScenarioBytes+1))
	if err != nil {
		return nil, err
	}
	if len(source) > maxScenarioBytes {
		return nil, errTooLong
	}
	if source, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), source); err != nil {
		return nil, err
	}
	source = []byte(strings.ReplaceAll(string(source), "\r\n", "\n"))
	d, err := schema.Decode(source)
	if err != nil {
		return nil, err
	}
	return readScenario(d, readComments(source, d))
}

func readScenario(d *schema.Document, comments []schema.Comment) (*Scenario, error) {
	if err := checkFormat(d); err != nil {
		return nil, err
	}
	lanes, err := d.Tables("lane")
	if err != nil {
		return nil, err
	}
	events, err := d.Tables("event")
	if err != nil {
		return nil, err
	}
	settings, err := d.Flatten("", d.Root)
	if err != nil {
		return nil, err
	}
	s := &Scenario{comments: comments}
	if s.settings, err = new(schema.Settings).Apply(settings); err != nil {
		return nil, d.Pinpoint(err)
	}
	if s.settings.Lanes, err = readLanes(d, s.settings, lanes); err != nil {
		return nil, err
	}
	if err := s.check(d.Lines); err != nil {
		return nil, err
	}
	list, err := readEvents(d, events)
	if err != nil {
		return nil, err
	}
	return s, s.adopt(list)
}

// checkFormat comes first, since a newer file may have keys unknown here.
func checkFormat(d *schema.Document) error {
	decoded, present := d.Root["format"]
	delete(d.Root, "format")
	v, _ := catalogue.ValueOf(decoded)
	switch number, _ := v.Number(); {
	case !present || v.Equal(catalogue.Number(Format)):
		return nil
	case number > Format:
		return schema.Faultf(d.Lines["format"], "format",
			"this file is in format %s, which is newer than this driftscope reads (format %d); install a newer driftscope", v, Format)
	}
	return schema.Faultf(d.Lines["format"], "format", "must be the number %d, with no quotes", Format)
}

func readLanes(d *schema.Document, s *schema.Settings, decoded []map[string]any) ([]schema.Table, error) {
	if err := checkLaneCount(d.Lines["lane."+strconv.Itoa(core.MaxLanes+1)], len(decoded)); err != nil {
		return nil, err
	}
	lanes := make([]schema.Table, len(decoded))
	for i := range decoded {
		set, err := d.Flatten("lane."+strconv.Itoa(i+1), decoded[i])
		if err != nil {
			return nil, err
		}
		if lanes[i], err = s.Lane(i).Apply(nil, set); err != nil {
			return nil, err
		}
	}
	return lanes, nil
}

func readEvents(d *schema.Document, decoded []map[string]any) ([]Event, error) {
	if len(decoded) > maxEvents {
		return nil, tooManyEvents(d.Lines["event."+strconv.Itoa(maxEvents+1)], len(decoded), maxEvents)
	}
	events := make([]Event, len(decoded))
	for i := range decoded {
		path := "event." + strconv.Itoa(i+1)
		flat, err := d.Flatten(path, decoded[i])
		if err != nil {
			return nil, err
		}
		if events[i], err = readEvent(flat, d.Lines[path]); err != nil {
			return nil, err
		}
	}
	return events, nil
}

func readEvent(flat []Assignment, line int) (Event, error) {
	var own, set, view []Assignment
	for _, a := range flat {
		head, rest, dotted := strings.Cut(a.Key, ".")
		switch _, known := schema.Find(schema.EventParameters, a.Key); {
		case head == "set" && dotted:
			set = append(set, Assignment{Key: rest, Value: a.Value})
		case head == "view" && dotted:
			view = append(view, Assignment{Key: rest, Value: a.Value})
		case known:
			own = append(own, a)
		case head == "set" || head == "view" || IsEventKey(a.Key):
			return Event{}, schema.Faultf(a.Value.Line(), "event."+a.Key, `an event's changes are a table, as in set = { "noise.b" = 4 }`)
		default:
			return Event{}, schema.Faultf(a.Value.Line(), "event."+head, "unknown key; %s", spelling.Suggest(head, append(schema.Names(schema.EventParameters), "set", "view")))
		}
	}
	t, err := schema.Event.Apply(nil, own)
	if err != nil {
		return Event{}, err
	}
	if view, err = schema.View.Apply(nil, view); err != nil {
		return Event{}, err
	}
	a := schema.Event.Args(t)
	return Event{At: a.Whole("at"), Say: a.Text("say"), Pause: a.Flag("pause"), Set: set, View: viewOf(view), line: line},
		schema.Event.Complete(t, line)
}
