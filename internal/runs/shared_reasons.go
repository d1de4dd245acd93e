package runs

// hiddenReason stands for why a runner of several projects takes no work.
const hiddenReason = "It serves several projects, so only those who see all of them are told why."

// HideSharedReasons replaces the reasons of the runners that are not tied to one project, for a reader who is limited to some.
// Such a reason can name any project's repository.
func HideSharedReasons(announcements []Announcement) {
	for i := range announcements {
		role := &announcements[i]
		if role.Project != "" {
			continue
		}
		role.PausedStages = nil
		for _, reason := range []*string{&role.Paused, &role.Stopped, &role.Fault} {
			if *reason != "" {
				*reason = hiddenReason
			}
		}
	}
}
