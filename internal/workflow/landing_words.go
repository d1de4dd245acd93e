package workflow

// Words returns the status as a list shows it. There it stands in for the task's own status, whose "waiting" reads as a wait for dependencies.
func (s LandingStatus) Words() string {
	return map[LandingStatus]string{
		LandingWaiting: "waiting to land", LandingChecking: "landing", LandingRepairing: "repairing",
		LandingPullRequest: "pull request open", LandingLanded: "landed",
	}[s]
}
