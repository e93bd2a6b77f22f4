package presets

import (
	"driftscope/core"
	"driftscope/problems/python"
)

// withOwnDraws has a Python model's dropout and draws enter the samples of an added noise.
func withOwnDraws(p *core.Problem, n core.Noise) core.Noise {
	model, ok := p.Objective.(*python.Model)
	if !ok || !model.Random {
		return n
	}
	if own, err := n.Model(p); err != nil || own.Standalone {
		return n
	}
	return model.WithOwnDraws(n)
}

// checkBatches refuses a lane whose batches of a Python model's rows have biased gradients.
func checkBatches(p *core.Problem, stages []*core.Stage) error {
	model, ok := p.Objective.(*python.Model)
	if !ok {
		return nil
	}
	for i, stage := range stages {
		for lane, course := range stage.Lanes {
			if !stage.Model.Standalone || stage.Model.Exact(course.Batch) {
				continue
			}
			if err := model.CheckBatch(int(course.Batch)); err != nil {
				return &core.SettingError{Change: i - 1, Lane: lane, Err: err}
			}
		}
	}
	return nil
}
