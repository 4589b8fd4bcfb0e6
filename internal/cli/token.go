package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/org/callme-action/internal/outcome"
	"github.com/org/callme-action/internal/settings"
)

func (a *app) tokenCommand() *cobra.Command {
	return a.addSettings(&cobra.Command{
		Use: "token", Short: "Print a new session token, which keeps texts in one thread across runs",
		Example: "  callme token --label acme/shop | gh secret set CALLME_SESSION", Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			a.inputs.Hide(a.secrets)
			service, err := settings.ParseService(a.inputs, a.Getenv)
			if err != nil {
				return err
			}
			client, err := a.engine().Client(service)
			if err != nil {
				return err
			}
			token, err := client.NewThread(service.Label).Token(cmd.Context())
			if err == nil {
				_, err = fmt.Fprintln(a.Stdout, token)
			}
			if err != nil {
				a.stop(cmd.Context(), outcome.Failure(err))
			}
			return nil
		},
	}, "label", "timeout", "service_url")
}
