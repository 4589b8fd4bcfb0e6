package verdict_test

import (
	"strings"
	"testing"

	"github.com/org/callme-action/internal/verdict"
)

// kindOf tells the kinds of question apart by what approves them.
func kindOf(message string) string {
	judge := judgeOf(message)
	approves := func(answer string) bool { return judge.Read(answer).Verdict == verdict.Approved }
	switch {
	case !approves("approve"):
		return "impossible"
	case !approves("yes"):
		return "ambiguous"
	case approves("LGTM") && approves("carry on") && approves("yes, that's great"):
		return "forward"
	case approves("LGTM") || approves("carry on") || approves("yes, that's great"):
		return "partly forward"
	default:
		return "other"
	}
}

func TestKindsOfQuestion(t *testing.T) {
	for want, messages := range map[string][]string{
		"forward": {
			"Deploy?", "Proceed?", "Go ahead?", "Tests are green. Proceed?", "Go live?", "Merge PR #12 into main?", "Apply this plan to production?",
			"Approve the deployment to production?", "Can we go ahead with the release?", "Please approve the production deployment.",
			"Deploy to eu, sa and us?", "Deploy to eu, sa, us?", "Deploy api, web and worker to production?",
			"Deploy 2.4 to production", "Deploying 2.4 to production. OK?", "Pat wants to deploy 2.4 to production.", "2.4 will be deployed. OK?",
			"Ready to deploy:\n- api 2.4\n- web 1.9\nProceed?", "Release 2.4\r\n\r\n1. Fix login\r\n2. Add search", "Steps:\n- deploy api\n- deploy web\nProceed?",
			"## 🚀 Deploy 2.4\nStarted by: pat\nhttps://github.example/1", "Checkout is ready to ship. Go ahead?", "Release 2.4 is ready. Go ahead?",
			"Production deploy of 2.4 is waiting for your approval.", "[shop] Deploy 2.4 to production, yes or no?", "acme/shop: deploy 2.4 (y/n)?",
			"Approve Lambda deployment?", "Are you sure you want to deploy?", "Deploy to production? Yes or no?", "Run terraform apply?",
			"Plan: 1 to add, 0 to destroy. Apply?", "Please review and approve the deployment of api to production.",
			"Tests failed, deploy anyway?", "No blockers found, deploy?", "Deploy the fix for issue 12?", "Deploy 2.4 with no downtime?",
			strings.Repeat("A line of news.\n", 5000) + "Deploy?",
		},
		"other": {
			"", "Roll it back?", "Truncate the orders table?", "Fail over?", "Reindex orders?", "Undeploy 2.4?", "Stop the deploy?", "Production?",
			"We will reindex orders. Proceed?", "Deploy failed. Proceed?", "Deploying 2.4. Then we reindex orders. OK?",
			"Steps:\n- deploy api\n- reindex orders\nProceed?", "Deploy:\n- drop table orders\nProceed?",
			"Deploy 2.4 and reindex orders?", "Deploy and reindex?", "Deploy done, reindex?", "Deploy 2.4, reindex?", "Rotate these: deploy keys?",
			"Should the deploy be stopped?", "Is the release flaky?", "Deploy went wrong?", "Merge conflicts?", "Release notes missing?", "Approve suspending deployment?",
			"Rollback plan is ready. Apply?", "Deploy the last known good version?", "Redeploy 2.3?", "Deploy 2.4? Reply yes to cancel.",
			"Reindex orders before the deploy?", "Reindex so we are ready to deploy?", "Deploy the previous version?", "Apply the destroy plan?", "Release the lock?",
			"Reindex orders.\n" + strings.Repeat("Tests are green.\n", 5000) + "Proceed?",
		},
		"ambiguous": {
			"Any objections?", "Deploy 2.4. Any blockers?", "Is anything blocking the deploy?", "Do you mind if we deploy?", "Problems with deploying 2.4?",
			"Deploy or roll back?", "Deploy/rollback?", "Deploy to eu or us?", "Deploy, or not?", "Deploy? Or should we wait.",
			"Continue / Abort?", "Deploy? Roll back?", "Deploy to staging? Production?", "Should the deploy be paused?",
			"Should we wait?", "Hold the release?", "Don't deploy?", "Shouldn't we deploy?", "No deploy today?", "You don't want to deploy, right?",
			"Deploying in 5 minutes unless you object", "Deploying 2.4. Reply if you have concerns.", "Any objections? Proceed?",
			"Has Kim objections, deploy?",
		},
	} {
		for _, message := range messages {
			if got := kindOf(message); got != want {
				t.Errorf("%.80q is %s, want %s", message, got, want)
			}
		}
	}
}
