package workflow

import (
	"cmp"
	"regexp"

	"github.com/batonqueue/baton/internal/support/validate"
)

// MaxProfiles is how many profiles one caller can offer.
const MaxProfiles = 50

// Profiles names the kinds of agent that work on a task or a stage and that review it. An empty name leaves the choice open.
type Profiles struct {
	Profile       string `json:"profile,omitempty"`
	ReviewProfile string `json:"review_profile,omitempty"`
}

// ProfileFields are the settable fields of [Profiles].
type ProfileFields struct {
	Profile       *string `json:"profile,omitempty" doc:"Only a worker that offers this profile gets the work. A stage without one has its task's"`
	ReviewProfile *string `json:"review_profile,omitempty" doc:"The same for a reviewing agent"`
}

// Fields returns the arguments that set these profiles on something new.
func (p Profiles) Fields() (fields ProfileFields) {
	if p.Profile != "" {
		fields.Profile = &p.Profile
	}
	if p.ReviewProfile != "" {
		fields.ReviewProfile = &p.ReviewProfile
	}
	return fields
}

func (p *Profiles) assign(fields ProfileFields) {
	validate.Assign(&p.Profile, fields.Profile)
	validate.Assign(&p.ReviewProfile, fields.ReviewProfile)
}

// validateProfiles checks both names. prefix is the path of what holds them, with its dot.
func (f *ProfileFields) validateProfiles(v *validate.Validator, prefix string) {
	ValidateProfile(v, prefix+"profile", f.Profile)
	ValidateProfile(v, prefix+"review_profile", f.ReviewProfile)
}

var profilePattern = regexp.MustCompile(`^([a-z0-9][a-z0-9_.-]{0,62})?$`)

// ValidateProfile puts a profile's name in lower case, and refuses one that is malformed. It accepts "", which names none.
func ValidateProfile(v *validate.Validator, field string, name *string) {
	if name == nil {
		return
	}
	v.Slug(field, name)
	if !profilePattern.MatchString(*name) {
		v.Invalid(field, "must be up to 63 of a-z, 0-9, -, _ and ., starting with a letter or digit")
	}
}

// ProfilesOf returns the stage's profiles, with the task's in the place of those that it does not name.
func (t *Task) ProfilesOf(stage *Stage) Profiles {
	return Profiles{cmp.Or(stage.Profile, t.Profile), cmp.Or(stage.ReviewProfile, t.ReviewProfile)}
}

// neededProfile returns the profile that the stage's next step needs.
func (t *Task) neededProfile(stage *Stage) string {
	switch {
	case stage.Status == Review:
		return t.ProfilesOf(stage).ReviewProfile
	case !stage.Kind.needsProfile():
		return ""
	case stage.Kind.properties().inheritsNoProfile:
		return stage.Profile
	default:
		return t.ProfilesOf(stage).Profile
	}
}

// OfferedProfile is a profile that a runner can play.
type OfferedProfile struct {
	Name        string   `json:"name"`
	Backend     string   `json:"backend,omitempty"`
	Model       string   `json:"model,omitempty"`
	Models      []string `json:"models,omitempty" doc:"The only other models that a project may choose for it, if its config limits that"`
	Description string   `json:"description,omitempty" doc:"What it is good for, for a planner"`
}
