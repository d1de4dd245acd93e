version: "2"
sql:
  - engine: postgresql
    schema: [../../migrations, river_job.sql, waits.sql]
    queries: queries
    gen:
      go:
        package: db
        out: db
        sql_package: pgx/v5
        emit_pointers_for_null_types: true
        omit_unused_structs: true
        initialisms: [id, url, uri, usd]
        rename: {redirect_uris: RedirectURIs}
        overrides:
          - {db_type: pg_catalog.int4, go_type: int}
          - {db_type: integer, go_type: int}
          - {db_type: pg_catalog.interval, go_type: time.Duration}
          - {db_type: timestamptz, go_type: time.Time}
          - {db_type: timestamptz, nullable: true, go_type: {import: time, type: Time, pointer: true}}
          - {column: journal.meta, go_type: {import: &workflow github.com/batonqueue/baton/internal/workflow, type: Meta}}
          - {column: stages.setbacks, go_type: {import: *workflow, type: Setbacks}}
          - {column: stages.questions, go_type: {import: *workflow, type: Question, slice: true}}
          - {column: stages.check_results, go_type: {import: *workflow, type: CheckResult, slice: true}}
          - {column: stages.receipts, go_type: {import: *workflow, type: Receipt, slice: true}}
          - {column: stages.status, go_type: {import: *workflow, type: StageStatus}}
          - {column: stages.review_mode, go_type: {import: *workflow, type: ReviewMode}}
          - {column: stages.kind, go_type: {import: *workflow, type: StageKind}}
          - {column: stages.result_commit, go_type: {import: *workflow, type: Commit, pointer: true}}
          - {column: stages.files, go_type: {import: &diff github.com/batonqueue/baton/internal/diff, type: ChangedFile, slice: true}}
          - {column: stages.task_changes, go_type: {import: *diff, type: Changes, pointer: true}}
          - {column: changes_since.changes, go_type: {import: *diff, type: Changes, pointer: true}}
          - {column: stages.landing, go_type: {import: *workflow, type: LandingState, pointer: true}}
          - {column: stages.base_wait, go_type: {import: *workflow, type: BaseWait, pointer: true}}
          - {column: stages.flags, go_type: {import: *workflow, type: StageFlags}}
          - {column: tasks.waiting_flags, go_type: {import: github.com/batonqueue/baton/internal/flags, type: Kind, slice: true}}
          - {column: projects.guard, go_type: {import: *workflow, type: Guard}}
          - {column: closed_tasks.flags, go_type: {import: github.com/batonqueue/baton/internal/flags, type: Flag, slice: true}}
          - {column: tasks.meters, go_type: {import: *workflow, type: Meter, slice: true}}
          - {column: projects.prices, go_type: {import: *workflow, type: Prices}}
          - {column: tasks.route, go_type: {import: *workflow, type: StageKind}}
          - {column: tasks.status, go_type: {import: *workflow, type: TaskStatus}}
          - {column: "*tasks.lane", go_type: {import: *workflow, type: Lane}}
          - {column: tasks.priority, go_type: {import: *workflow, type: Priority}}
          - {column: journal.kind, go_type: {import: *workflow, type: EntryKind}}
          - {column: journal.actor_type, go_type: {import: &access github.com/batonqueue/baton/internal/support/access, type: ActorType}}
          - {column: journal.channel, go_type: {import: *access, type: Channel}}
          - {column: project_changes.fields, go_type: {import: *workflow, type: FieldChange, slice: true}}
          - {column: project_changes.actor_type, go_type: {import: *access, type: ActorType}}
          - {column: project_changes.channel, go_type: {import: *access, type: Channel}}
          - {column: tasks.cancel_receipt, go_type: {import: *workflow, type: Receipt}}
          - {column: projects.independence, go_type: {import: *workflow, type: Independence}}
          - {column: projects.human_review, go_type: {import: *workflow, type: HumanReview}}
          - {column: projects.landing, go_type: {import: *workflow, type: LandingMode}}
          - {column: projects.landing_method, go_type: {import: *workflow, type: LandingMethod}}
          - {column: projects.repairs, go_type: {import: *workflow, type: RepairApproval}}
          - {column: people.permissions, go_type: {import: &account github.com/batonqueue/baton/internal/account, type: Permission, slice: true}}
          - {column: "*grants.scopes", go_type: {import: *access, type: Scope, slice: true}}
          - {column: "*grants.resource", go_type: {import: *account, type: Resource}}
          - {column: keys.scopes, go_type: {import: *access, type: Scope, slice: true}}
          - {column: notice_settings.muted, go_type: {import: *workflow, type: NoticeEvent, slice: true}}
          - {column: "run*.usage", go_type: {import: *workflow, type: Usage}}
          - {column: run_chunks.events, go_type: {import: &runs github.com/batonqueue/baton/internal/runs, type: RunEvent, slice: true}}
          - {column: projects.agents, go_type: {import: *workflow, type: Agents}}
          - {column: runner_roles.machine, go_type: {import: *runs, type: Machine, pointer: true}}
          - {column: runner_roles.orders, go_type: {import: *runs, type: Order, slice: true}}
          - {column: runner_roles.state, go_type: {import: *runs, type: RoleState}}
          - {column: destinations.channel, go_type: {import: *access, type: Channel}}
          - {column: sent_messages.message, go_type: {import: github.com/batonqueue/baton/internal/notify, type: Message}}
