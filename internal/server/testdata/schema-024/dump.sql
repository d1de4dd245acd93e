SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

CREATE EXTENSION IF NOT EXISTS pg_trgm WITH SCHEMA public;


COMMENT ON EXTENSION pg_trgm IS 'text similarity measurement and index searching based on trigrams';


CREATE TYPE public.actor_type AS ENUM (
    'person',
    'agent',
    'system'
);


CREATE TYPE public.lane AS ENUM (
    'draft',
    'waiting',
    'work',
    'review',
    'held',
    'person',
    'done',
    'cancelled'
);


CREATE TYPE public.priority AS ENUM (
    'low',
    'normal',
    'high'
);


CREATE TYPE public.review_mode AS ENUM (
    'auto',
    'human',
    'both'
);


CREATE TYPE public.river_job_state AS ENUM (
    'available',
    'cancelled',
    'completed',
    'discarded',
    'pending',
    'retryable',
    'running',
    'scheduled'
);


CREATE TYPE public.stage_status AS ENUM (
    'pending',
    'ready',
    'in_progress',
    'review',
    'rework',
    'blocked',
    'done',
    'cancelled'
);


CREATE TYPE public.task_status AS ENUM (
    'draft',
    'waiting',
    'ready',
    'in_progress',
    'review',
    'done',
    'cancelled'
);


CREATE FUNCTION public.also_select_task(id bigint) RETURNS bigint
    LANGUAGE sql
    AS $$ SELECT split_part(set_config('baton.task', concat_ws(',', id, nullif(current_setting('baton.task', true), '')), true), ',', 1)::bigint $$;


CREATE FUNCTION public.credential_has_ended(credential text) RETURNS boolean
    LANGUAGE plpgsql STABLE
    AS $$
BEGIN
    IF credential LIKE 'key:%' THEN
        RETURN EXISTS (SELECT FROM keys
                       WHERE id = split_part(credential, ':', 2)::bigint AND (revoked_at IS NOT NULL OR expires_at <= now()));
    ELSIF credential LIKE 'grant:%' THEN
        RETURN NOT EXISTS (SELECT FROM live_grants WHERE id = split_part(credential, ':', 2)::bigint);
    END IF;
    RETURN false;
END
$$;


CREATE FUNCTION public.keep_journal() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF TG_OP = 'DELETE' AND current_setting('baton.deleting_project', true) = 'on' THEN
        RETURN NULL;
    END IF;
    RAISE EXCEPTION 'the journal is append-only';
END
$$;


CREATE FUNCTION public.release_file_content() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    UPDATE file_contents SET discard_at = now()
    WHERE id = OLD.content_id AND NOT EXISTS (SELECT FROM files WHERE content_id = OLD.content_id);
    RETURN NULL;
END $$;


CREATE FUNCTION public.request_is_stored(credential text, operation text, request_id text) RETURNS boolean
    LANGUAGE plpgsql STABLE
    SET enable_seqscan TO 'off'
    AS $_$
BEGIN
    RETURN EXISTS (SELECT FROM requests r WHERE r.credential = $1 AND r.operation = $2 AND r.request_id = $3);
END
$_$;


CREATE FUNCTION public.river_job_state_in_bitmask(bitmask bit, state public.river_job_state) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT CASE state
        WHEN 'available' THEN get_bit(bitmask, 7)
        WHEN 'cancelled' THEN get_bit(bitmask, 6)
        WHEN 'completed' THEN get_bit(bitmask, 5)
        WHEN 'discarded' THEN get_bit(bitmask, 4)
        WHEN 'pending'   THEN get_bit(bitmask, 3)
        WHEN 'retryable' THEN get_bit(bitmask, 2)
        WHEN 'running'   THEN get_bit(bitmask, 1)
        WHEN 'scheduled' THEN get_bit(bitmask, 0)
        ELSE 0
    END = 1;
$$;


CREATE FUNCTION public.select_task(id bigint) RETURNS bigint
    LANGUAGE sql
    AS $$ SELECT set_config('baton.task', id::text, true)::bigint $$;


CREATE FUNCTION public.selected_task() RETURNS bigint
    LANGUAGE sql STABLE
    AS $$ SELECT nullif(current_setting('baton.task', true), '')::bigint $$;


CREATE FUNCTION public.selected_tasks() RETURNS bigint[]
    LANGUAGE sql STABLE
    AS $$ SELECT string_to_array(coalesce(current_setting('baton.task', true), ''), ',')::bigint[] $$;


CREATE FUNCTION public.without_deleted_projects(slugs text[]) RETURNS text[]
    LANGUAGE sql STABLE
    AS $$
    SELECT coalesce(
        array_agg(given.slug ORDER BY given.place) FILTER (WHERE p.id IS NOT NULL),
        array_agg(split_part(given.slug, ' ', 1) || ' (deleted)' ORDER BY given.place),
        slugs)
    FROM unnest(slugs) WITH ORDINALITY AS given (slug, place) LEFT JOIN projects p ON p.slug = given.slug
$$;


SET default_tablespace = '';

SET default_table_access_method = heap;

CREATE TABLE public.changes_since (
    stage_id bigint NOT NULL,
    attempt integer NOT NULL,
    changes jsonb NOT NULL
);


CREATE TABLE public.closed_tasks (
    task_id bigint NOT NULL,
    project_id bigint NOT NULL,
    lane public.lane NOT NULL,
    held_at timestamp with time zone,
    closed_at timestamp with time zone DEFAULT now() NOT NULL,
    landed boolean DEFAULT false NOT NULL,
    flags jsonb
);


CREATE TABLE public.deleted_projects (
    slug text NOT NULL,
    deleted_at timestamp with time zone DEFAULT now() NOT NULL
);


CREATE TABLE public.dependencies (
    task_id bigint NOT NULL,
    depends_on_id bigint NOT NULL,
    CONSTRAINT dependencies_check CHECK ((task_id <> depends_on_id))
);


CREATE TABLE public.destinations (
    id bigint NOT NULL,
    channel text NOT NULL,
    address text NOT NULL,
    thread bigint NOT NULL,
    title text NOT NULL,
    projects text[],
    secret bytea,
    last_error text DEFAULT ''::text NOT NULL,
    failed_at timestamp with time zone,
    gave_up boolean DEFAULT false NOT NULL,
    not_before timestamp with time zone DEFAULT now() NOT NULL,
    person_id bigint
);


ALTER TABLE public.destinations ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.destinations_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE public.feed (
    number bigint NOT NULL,
    entry_id bigint NOT NULL
);


CREATE TABLE public.feed_inbox (
    entry_id bigint NOT NULL
);


CREATE TABLE public.file_chunks (
    content_id bigint NOT NULL,
    start bigint NOT NULL,
    data bytea NOT NULL
);
ALTER TABLE ONLY public.file_chunks ALTER COLUMN data SET STORAGE EXTERNAL;


CREATE TABLE public.file_contents (
    id bigint NOT NULL,
    discard_at timestamp with time zone
);


ALTER TABLE public.file_contents ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.file_contents_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE public.files (
    id bigint NOT NULL,
    task_id bigint NOT NULL,
    kind text NOT NULL,
    stage_id bigint NOT NULL,
    attempt integer NOT NULL,
    path text NOT NULL,
    bytes bigint NOT NULL,
    sha256 text NOT NULL,
    executable boolean NOT NULL,
    content_id bigint NOT NULL,
    added_by text NOT NULL,
    created_at timestamp with time zone NOT NULL,
    note text DEFAULT ''::text NOT NULL,
    CONSTRAINT files_kind_check CHECK ((kind = ANY (ARRAY['input'::text, 'output'::text])))
);


ALTER TABLE public.files ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.files_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE public.form_results (
    id bytea NOT NULL,
    sealed bytea,
    expires_at timestamp with time zone NOT NULL
);


CREATE TABLE public.goose_db_version (
    id integer NOT NULL,
    version_id bigint NOT NULL,
    is_applied boolean NOT NULL,
    tstamp timestamp without time zone DEFAULT now() NOT NULL
);


ALTER TABLE public.goose_db_version ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.goose_db_version_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE public.grants (
    id bigint NOT NULL,
    person_id bigint NOT NULL,
    epoch integer NOT NULL,
    client_id text NOT NULL,
    client_name text NOT NULL,
    resource text NOT NULL,
    scopes text[] NOT NULL,
    redirect_uri text NOT NULL,
    code_hash bytea NOT NULL,
    code_challenge text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    renewed_at timestamp with time zone,
    expires_at timestamp with time zone NOT NULL,
    CONSTRAINT grants_resource_check CHECK ((resource = ANY (ARRAY['mcp'::text, 'api'::text])))
);


ALTER TABLE public.grants ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.grants_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE public.journal (
    id bigint NOT NULL,
    task_id bigint NOT NULL,
    stage_id bigint,
    kind text NOT NULL,
    actor_type public.actor_type NOT NULL,
    actor_name text NOT NULL,
    credential text NOT NULL,
    credential_name text NOT NULL,
    channel text NOT NULL,
    body text NOT NULL,
    meta jsonb NOT NULL,
    created_at timestamp with time zone NOT NULL
);


CREATE SEQUENCE public.journal_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER SEQUENCE public.journal_id_seq OWNED BY public.journal.id;


CREATE TABLE public.keys (
    id bigint NOT NULL,
    name text NOT NULL,
    prefix text NOT NULL,
    secret_hash bytea NOT NULL,
    scopes text[] NOT NULL,
    projects text[] NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    expires_at timestamp with time zone,
    revoked_at timestamp with time zone,
    last_used_at timestamp with time zone
);


ALTER TABLE public.keys ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.keys_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE public.people (
    id bigint NOT NULL,
    email text NOT NULL,
    name text NOT NULL,
    permissions text[] NOT NULL,
    password_hash text NOT NULL,
    disabled boolean DEFAULT false NOT NULL,
    epoch integer DEFAULT 1 NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    version integer DEFAULT 1 NOT NULL,
    projects text[] DEFAULT '{}'::text[] NOT NULL
);


CREATE VIEW public.live_grants AS
 SELECT g.id,
    g.person_id,
    g.epoch,
    g.client_id,
    g.client_name,
    g.resource,
    g.scopes,
    g.redirect_uri,
    g.code_hash,
    g.code_challenge,
    g.created_at,
    g.renewed_at,
    g.expires_at
   FROM (public.grants g
     JOIN public.people p ON (((p.id = g.person_id) AND (p.epoch = g.epoch))))
  WHERE (g.expires_at > now());


CREATE TABLE public.sign_ins (
    id bigint NOT NULL,
    person_id bigint NOT NULL,
    epoch integer NOT NULL,
    secret_hash bytea NOT NULL,
    browser text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    expires_at timestamp with time zone NOT NULL
);


CREATE VIEW public.live_sign_ins AS
 SELECT s.id,
    s.person_id,
    s.epoch,
    s.secret_hash,
    s.browser,
    s.created_at,
    s.expires_at
   FROM (public.sign_ins s
     JOIN public.people p ON (((p.id = s.person_id) AND (p.epoch = s.epoch))))
  WHERE (s.expires_at > now());


CREATE TABLE public.notes (
    id bigint NOT NULL,
    task_id bigint NOT NULL,
    body text NOT NULL,
    digest bytea NOT NULL,
    author text NOT NULL,
    created_at timestamp with time zone NOT NULL,
    draft_id bigint
);


ALTER TABLE public.notes ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.notes_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE public.notice_settings (
    muted text[] DEFAULT '{}'::text[] NOT NULL,
    bot_token bytea,
    poller text DEFAULT ''::text NOT NULL,
    poller_until timestamp with time zone DEFAULT now() NOT NULL,
    bot_username text DEFAULT ''::text NOT NULL,
    bot_error text DEFAULT ''::text NOT NULL,
    time_zone text DEFAULT 'UTC'::text NOT NULL,
    digest_hour integer DEFAULT 8 NOT NULL,
    digest_due_at timestamp with time zone,
    digest_sent_at timestamp with time zone
);


CREATE TABLE public.oauth_clients (
    id text NOT NULL,
    name text NOT NULL,
    redirect_uris text[] NOT NULL,
    approved boolean DEFAULT false NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);


CREATE TABLE public.projects (
    id bigint NOT NULL,
    slug text NOT NULL,
    title text NOT NULL,
    workdir text NOT NULL,
    repo_url text NOT NULL,
    default_branch text NOT NULL,
    rules text NOT NULL,
    archived boolean NOT NULL,
    paused boolean NOT NULL,
    max_active integer NOT NULL,
    default_lease_seconds integer NOT NULL,
    stale_after_seconds integer NOT NULL,
    max_attempts integer NOT NULL,
    independence text NOT NULL,
    human_review text NOT NULL,
    last_stage_human boolean NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    version integer DEFAULT 1 NOT NULL,
    landing text DEFAULT 'none'::text NOT NULL,
    landing_method text DEFAULT 'squash'::text NOT NULL,
    landing_checks text[] DEFAULT '{}'::text[] NOT NULL,
    repairs text DEFAULT 'agent'::text NOT NULL,
    daily_budget_usd double precision DEFAULT 0 NOT NULL,
    daily_budget_tokens bigint DEFAULT 0 NOT NULL,
    budget_set_at timestamp with time zone DEFAULT now() NOT NULL,
    budget_spent_at timestamp with time zone,
    deleting boolean DEFAULT false NOT NULL,
    guard text DEFAULT 'on'::text NOT NULL,
    protected_paths text[] DEFAULT '{}'::text[] NOT NULL,
    prices jsonb DEFAULT '{}'::jsonb NOT NULL,
    unpriced text[],
    agents jsonb DEFAULT '{}'::jsonb NOT NULL,
    paused_with_all boolean DEFAULT false NOT NULL,
    landing_batch integer DEFAULT 16 NOT NULL,
    CONSTRAINT projects_guard_check CHECK ((guard = ANY (ARRAY['on'::text, 'off'::text]))),
    CONSTRAINT projects_human_review_check CHECK ((human_review = ANY (ARRAY['any'::text, 'direct'::text]))),
    CONSTRAINT projects_independence_check CHECK ((independence = ANY (ARRAY['credential'::text, 'agent'::text]))),
    CONSTRAINT projects_landing_check CHECK ((landing = ANY (ARRAY['none'::text, 'merge'::text, 'pull_request'::text]))),
    CONSTRAINT projects_landing_method_check CHECK ((landing_method = ANY (ARRAY['squash'::text, 'merge_commit'::text]))),
    CONSTRAINT projects_repairs_check CHECK ((repairs = ANY (ARRAY['agent'::text, 'person'::text])))
);


CREATE TABLE public.runner_roles (
    credential text NOT NULL,
    name text NOT NULL,
    role text NOT NULL,
    project_id bigint,
    key_projects text[] NOT NULL,
    credential_name text NOT NULL,
    agent text NOT NULL,
    state jsonb NOT NULL,
    seen_at timestamp with time zone DEFAULT now() NOT NULL,
    machine jsonb,
    orders jsonb DEFAULT '[]'::jsonb NOT NULL
);


CREATE VIEW public.serving_roles AS
 SELECT p.id AS project_id,
    r.name,
    r.role,
    r.state,
    (jsonb_path_query_first(r.state, '$."unreachable"[*]?(@."project" == $"slug")."reason"'::jsonpath, jsonb_build_object('slug', p.slug)) #>> '{}'::text[]) AS unreachable
   FROM (public.runner_roles r
     JOIN public.projects p ON (((p.id = r.project_id) OR ((r.project_id IS NULL) AND ((r.key_projects = '{}'::text[]) OR (p.slug = ANY (r.key_projects)))))))
  WHERE ((r.seen_at > (now() - '00:00:45'::interval)) AND (NOT (r.state ? 'stopped'::text)));


CREATE VIEW public.offered_profiles AS
 SELECT r.project_id,
    (
        CASE r.role
            WHEN 'worker'::text THEN 'work'::text
            ELSE 'review'::text
        END)::public.lane AS lane,
    (offered.profile ->> 'name'::text) AS name
   FROM public.serving_roles r,
    LATERAL ( SELECT jsonb_array_elements((r.state -> 'profiles'::text)) AS profile) offered
  WHERE (r.unreachable IS NULL);


CREATE TABLE public.tasks (
    id bigint NOT NULL,
    project_id bigint NOT NULL,
    number bigint NOT NULL,
    title text NOT NULL,
    spec text NOT NULL,
    acceptance text NOT NULL,
    priority public.priority NOT NULL,
    branch text NOT NULL,
    budget_tokens bigint NOT NULL,
    version integer NOT NULL,
    status public.task_status DEFAULT 'draft'::public.task_status NOT NULL,
    input_tokens bigint DEFAULT 0 NOT NULL,
    output_tokens bigint DEFAULT 0 NOT NULL,
    cost_usd double precision DEFAULT 0 NOT NULL,
    seconds double precision DEFAULT 0 NOT NULL,
    tokens_forgiven bigint DEFAULT 0 NOT NULL,
    linked boolean DEFAULT false NOT NULL,
    stage_id bigint,
    active_status text,
    lane public.lane DEFAULT 'draft'::public.lane NOT NULL,
    rank integer DEFAULT 0 NOT NULL,
    waiting_reason text,
    claim_token text,
    claim_credential text,
    claim_holder text DEFAULT ''::text NOT NULL,
    claim_lease_seconds integer DEFAULT 0 NOT NULL,
    claim_expires_at timestamp with time zone,
    held_at timestamp with time zone,
    active_at timestamp with time zone DEFAULT now() NOT NULL,
    created_at timestamp with time zone NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL,
    cancel_receipt text DEFAULT ''::text NOT NULL,
    route text DEFAULT 'work'::text NOT NULL,
    barred text[] DEFAULT '{}'::text[] NOT NULL,
    turn_until timestamp with time zone,
    has_files boolean DEFAULT false NOT NULL,
    profile text DEFAULT ''::text NOT NULL,
    review_profile text DEFAULT ''::text NOT NULL,
    budget_usd double precision DEFAULT 0 NOT NULL,
    cost_forgiven double precision DEFAULT 0 NOT NULL,
    external_ref text DEFAULT ''::text NOT NULL,
    route_profile text DEFAULT ''::text NOT NULL,
    assignment text,
    ready_when_planned boolean DEFAULT false NOT NULL,
    part_of bigint DEFAULT 0 NOT NULL,
    workdir_bundles text[] DEFAULT '{}'::text[] NOT NULL,
    revision integer DEFAULT 1 NOT NULL,
    may_change text[],
    may_change_proposed boolean DEFAULT false NOT NULL,
    waiting_flags text[],
    reverts bigint DEFAULT 0 NOT NULL,
    cached_tokens bigint DEFAULT 0 NOT NULL,
    unknown_costs bigint DEFAULT 0 NOT NULL,
    meters jsonb,
    unpriced text[],
    uncounted text[],
    dry_run boolean DEFAULT false NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01', autovacuum_vacuum_threshold='1000');


CREATE VIEW public.offers AS
 SELECT t.id,
    t.project_id,
    t.lane,
    t.route,
    t.rank,
    t.barred,
    t.active_at,
    t.route_profile
   FROM public.tasks t
  WHERE ((t.turn_until IS NULL) OR (t.lane <> 'work'::public.lane) OR (t.turn_until > now()) OR (NOT (EXISTS ( SELECT
           FROM (public.tasks other
             JOIN public.projects p ON ((p.id = other.project_id)))
          WHERE ((other.project_id = t.project_id) AND (other.turn_until > now()) AND (COALESCE(NULLIF(other.branch, ''::text), p.default_branch) = COALESCE(NULLIF(t.branch, ''::text), p.default_branch)))))));


CREATE TABLE public.one_time_links (
    secret_hash bytea NOT NULL,
    purpose text NOT NULL,
    person_id bigint,
    expires_at timestamp with time zone NOT NULL,
    epoch integer
);


ALTER TABLE public.people ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.people_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE VIEW public.planners AS
 SELECT r.project_id
   FROM public.serving_roles r
  WHERE ((r.role = 'planner'::text) AND (NOT (r.state ? 'fault'::text)) AND (r.unreachable IS NULL));


CREATE TABLE public.project_changes (
    project_id bigint NOT NULL,
    version integer NOT NULL,
    actor_type public.actor_type NOT NULL,
    actor_name text NOT NULL,
    credential text NOT NULL,
    credential_name text NOT NULL,
    channel text NOT NULL,
    fields jsonb NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);


ALTER TABLE public.projects ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.projects_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE public.refresh_tokens (
    secret_hash bytea NOT NULL,
    grant_id bigint NOT NULL,
    used_at timestamp with time zone,
    expires_at timestamp with time zone NOT NULL
);


CREATE TABLE public.requests (
    credential text NOT NULL,
    operation text NOT NULL,
    request_id text NOT NULL,
    result bytea NOT NULL,
    repeated boolean DEFAULT false NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
)
WITH (toast_tuple_target='8160');


CREATE TABLE public.river_job (
    id bigint NOT NULL,
    state public.river_job_state DEFAULT 'available'::public.river_job_state NOT NULL,
    attempt smallint DEFAULT 0 NOT NULL,
    max_attempts smallint DEFAULT 25 NOT NULL,
    attempted_at timestamp with time zone,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    finalized_at timestamp with time zone,
    scheduled_at timestamp with time zone DEFAULT now() NOT NULL,
    priority smallint DEFAULT 1 NOT NULL,
    args jsonb NOT NULL,
    attempted_by text[],
    errors jsonb[],
    kind text NOT NULL,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL,
    queue text DEFAULT 'default'::text NOT NULL,
    tags character varying(255)[] DEFAULT '{}'::character varying[] NOT NULL,
    unique_key bytea,
    unique_states bit(8),
    CONSTRAINT finalized_or_finalized_at_null CHECK ((((finalized_at IS NULL) AND (state <> ALL (ARRAY['cancelled'::public.river_job_state, 'completed'::public.river_job_state, 'discarded'::public.river_job_state]))) OR ((finalized_at IS NOT NULL) AND (state = ANY (ARRAY['cancelled'::public.river_job_state, 'completed'::public.river_job_state, 'discarded'::public.river_job_state]))))),
    CONSTRAINT kind_length CHECK (((char_length(kind) > 0) AND (char_length(kind) < 128))),
    CONSTRAINT max_attempts_is_positive CHECK ((max_attempts > 0)),
    CONSTRAINT priority_in_range CHECK (((priority >= 1) AND (priority <= 4))),
    CONSTRAINT queue_length CHECK (((char_length(queue) > 0) AND (char_length(queue) < 128)))
);


CREATE SEQUENCE public.river_job_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER SEQUENCE public.river_job_id_seq OWNED BY public.river_job.id;


CREATE UNLOGGED TABLE public.river_leader (
    elected_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    leader_id text NOT NULL,
    name text DEFAULT 'default'::text NOT NULL,
    CONSTRAINT leader_id_length CHECK (((char_length(leader_id) > 0) AND (char_length(leader_id) < 128))),
    CONSTRAINT name_length CHECK ((name = 'default'::text))
);


CREATE TABLE public.river_migration (
    line text NOT NULL,
    version bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT line_length CHECK (((char_length(line) > 0) AND (char_length(line) < 128))),
    CONSTRAINT version_gte_1 CHECK ((version >= 1))
);


CREATE TABLE public.river_notification (
    id bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    payload text NOT NULL,
    topic text NOT NULL,
    CONSTRAINT topic_length CHECK (((length(topic) > 0) AND (length(topic) < 128)))
);


CREATE SEQUENCE public.river_notification_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER SEQUENCE public.river_notification_id_seq OWNED BY public.river_notification.id;


CREATE TABLE public.river_queue (
    name text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL,
    paused_at timestamp with time zone,
    updated_at timestamp with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL
);


CREATE TABLE public.run_chunks (
    run_id bigint NOT NULL,
    last_seq bigint NOT NULL,
    bytes integer NOT NULL,
    events jsonb NOT NULL
);


CREATE TABLE public.runs (
    id bigint NOT NULL,
    task_id bigint NOT NULL,
    stage_id bigint NOT NULL,
    attempt integer NOT NULL,
    role text NOT NULL,
    name text NOT NULL,
    backend text NOT NULL,
    profile text NOT NULL,
    model text NOT NULL,
    runner text NOT NULL,
    withheld boolean NOT NULL,
    credential text NOT NULL,
    claim_token text NOT NULL,
    request_id text,
    status text DEFAULT 'running'::text NOT NULL,
    exit_code bigint,
    outcome text DEFAULT ''::text NOT NULL,
    usage jsonb DEFAULT '{}'::jsonb NOT NULL,
    last_chunk bigint DEFAULT 0 NOT NULL,
    last_seq bigint DEFAULT 0 NOT NULL,
    bytes integer NOT NULL,
    started_at timestamp with time zone DEFAULT now() NOT NULL,
    heard_at timestamp with time zone DEFAULT now() NOT NULL
);


CREATE TABLE public.stages (
    id bigint NOT NULL,
    task_id bigint NOT NULL,
    "position" integer NOT NULL,
    title text NOT NULL,
    brief text NOT NULL,
    acceptance text NOT NULL,
    review_mode public.review_mode NOT NULL,
    checks text[] NOT NULL,
    status public.stage_status DEFAULT 'pending'::public.stage_status NOT NULL,
    assignee text DEFAULT ''::text NOT NULL,
    attempt integer DEFAULT 1 NOT NULL,
    note text DEFAULT ''::text NOT NULL,
    report text DEFAULT ''::text NOT NULL,
    report_attempt integer DEFAULT 0 NOT NULL,
    result_ref text DEFAULT ''::text NOT NULL,
    diff text DEFAULT ''::text NOT NULL,
    check_results jsonb,
    rework_remarks text DEFAULT ''::text NOT NULL,
    remarks_open boolean DEFAULT false NOT NULL,
    questions jsonb,
    setbacks jsonb DEFAULT '{}'::jsonb NOT NULL,
    workers text[],
    authors text[],
    receipts text[],
    started_at timestamp with time zone,
    reported_at timestamp with time zone,
    finished_at timestamp with time zone,
    updated_at timestamp with time zone NOT NULL,
    claimed_at timestamp with time zone,
    rollback_note text DEFAULT ''::text NOT NULL,
    kind text DEFAULT 'work'::text NOT NULL,
    result_commit jsonb,
    files jsonb,
    task_changes jsonb,
    person_accepted boolean DEFAULT false NOT NULL,
    landing jsonb,
    watched boolean DEFAULT false NOT NULL,
    profile text DEFAULT ''::text NOT NULL,
    review_profile text DEFAULT ''::text NOT NULL,
    base_wait jsonb,
    work_left text DEFAULT ''::text NOT NULL,
    passed_to_person boolean DEFAULT false NOT NULL,
    flags jsonb DEFAULT '{}'::jsonb NOT NULL,
    commit_message text DEFAULT ''::text NOT NULL,
    dry_run boolean DEFAULT false NOT NULL
);


CREATE VIEW public.run_details AS
 SELECT r.id,
    r.task_id,
    r.stage_id,
    r.attempt,
    r.role,
    r.name,
    r.backend,
    r.profile,
    r.model,
    r.runner,
    r.withheld,
    r.credential,
    r.claim_token,
    r.request_id,
    r.status,
    r.exit_code,
    r.outcome,
    r.usage,
    r.last_chunk,
    r.last_seq,
    r.bytes,
    r.started_at,
    r.heard_at,
    p.slug,
    t.number,
    COALESCE(s."position", 0) AS "position",
    COALESCE((t.claim_token = r.claim_token), false) AS claim_is_live
   FROM (((public.runs r
     JOIN public.tasks t ON ((t.id = r.task_id)))
     JOIN public.projects p ON ((p.id = t.project_id)))
     LEFT JOIN public.stages s ON ((s.id = r.stage_id)));


CREATE TABLE public.run_prompts (
    run_id bigint NOT NULL,
    prompt text NOT NULL
);


CREATE SEQUENCE public.runs_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER SEQUENCE public.runs_id_seq OWNED BY public.runs.id;


CREATE TABLE public.sent_messages (
    ref text NOT NULL,
    task_id bigint NOT NULL,
    destination_id bigint,
    message jsonb NOT NULL,
    remarks_from bigint DEFAULT 0 NOT NULL,
    closed_at timestamp with time zone
);


CREATE TABLE public.sign_in_tries (
    email_hash bytea NOT NULL,
    tries integer NOT NULL,
    expires_at timestamp with time zone NOT NULL
);


ALTER TABLE public.sign_ins ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.sign_ins_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE public.signing_key (
    secret bytea NOT NULL
);


CREATE SEQUENCE public.stages_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER SEQUENCE public.stages_id_seq OWNED BY public.stages.id;


CREATE TABLE public.task_numbers (
    project_id bigint NOT NULL,
    last_number bigint NOT NULL
);


CREATE TABLE public.task_words (
    task_id bigint NOT NULL,
    words text NOT NULL
);


CREATE SEQUENCE public.tasks_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER SEQUENCE public.tasks_id_seq OWNED BY public.tasks.id;


CREATE TABLE public.telegram_accounts (
    user_id bigint NOT NULL,
    person_id bigint NOT NULL,
    epoch integer NOT NULL,
    name text NOT NULL
);


CREATE VIEW public.usage_entries AS
 SELECT j.id,
    t.project_id,
    COALESCE((((j.meta -> 'priced'::text) ->> 'used_at'::text))::timestamp with time zone, j.created_at) AS created_at,
    COALESCE(((j.meta -> 'priced'::text) ->> 'agent'::text), j.actor_name) AS agent,
    COALESCE((j.meta ->> 'model'::text), ''::text) AS model,
    (COALESCE(((j.meta -> 'usage'::text) ->> 'input_tokens'::text), '0'::text))::bigint AS input_tokens,
    (COALESCE(((j.meta -> 'usage'::text) ->> 'output_tokens'::text), '0'::text))::bigint AS output_tokens,
    (COALESCE(((j.meta -> 'usage'::text) ->> 'cached_tokens'::text), '0'::text))::bigint AS cached_tokens,
    (COALESCE(((j.meta -> 'usage'::text) ->> 'cost_usd'::text), '0'::text))::numeric AS cost_usd,
    (COALESCE(((j.meta -> 'usage'::text) ->> 'unknown_costs'::text), '0'::text))::bigint AS unknown_costs,
    ((((j.meta ? 'unpriced'::text) AND (NOT (j.meta ? 'incomplete'::text))))::integer)::bigint AS unpriced_runs,
    (0)::bigint AS accepted,
    (0)::bigint AS accepted_first_try
   FROM (public.journal j
     JOIN public.tasks t ON ((t.id = j.task_id)))
  WHERE (j.meta ? 'usage'::text)
UNION ALL
 SELECT j.id,
    t.project_id,
    j.created_at,
    report.actor_name AS agent,
    COALESCE((report.meta ->> 'model'::text), ''::text) AS model,
    (0)::bigint AS input_tokens,
    (0)::bigint AS output_tokens,
    (0)::bigint AS cached_tokens,
    (0)::numeric AS cost_usd,
    (0)::bigint AS unknown_costs,
    (0)::bigint AS unpriced_runs,
    (1)::bigint AS accepted,
    (((j.meta @> '{"attempt": 1}'::jsonb))::integer)::bigint AS accepted_first_try
   FROM ((public.journal j
     JOIN public.tasks t ON ((t.id = j.task_id)))
     JOIN public.journal report ON ((report.id = ( SELECT r.id
           FROM public.journal r
          WHERE ((r.task_id = j.task_id) AND (r.stage_id = j.stage_id) AND (r.kind = 'report'::text) AND ((r.id + 0) < j.id))
          ORDER BY (r.id + 0)
         LIMIT 1))))
  WHERE ((j.kind = 'accept'::text) AND ((j.meta ->> 'to'::text) = 'done'::text));


CREATE TABLE public.usage_progress (
    last_event bigint NOT NULL
);


CREATE TABLE public.usage_sums (
    project_id bigint NOT NULL,
    starts_at timestamp with time zone NOT NULL,
    agent text NOT NULL,
    model text NOT NULL,
    input_tokens bigint NOT NULL,
    output_tokens bigint NOT NULL,
    cost_usd numeric NOT NULL,
    accepted bigint NOT NULL,
    accepted_first_try bigint NOT NULL,
    first_event bigint NOT NULL,
    last_event bigint NOT NULL,
    cached_tokens bigint DEFAULT 0 NOT NULL,
    unknown_costs bigint DEFAULT 0 NOT NULL,
    unpriced_runs bigint DEFAULT 0 NOT NULL
);


CREATE TABLE public.visits (
    person_id bigint NOT NULL,
    seen_at timestamp with time zone NOT NULL
);


CREATE VIEW public.waits AS
 SELECT w.task_id,
    w.reason,
    w.since
   FROM ( SELECT projects.id,
            projects.slug,
            projects.paused,
            projects.budget_spent_at,
            projects.unpriced,
            (now() - ((projects.stale_after_seconds)::double precision * '00:00:01'::interval)) AS stale_before
           FROM public.projects
          WHERE (NOT projects.archived)) p,
    LATERAL ( SELECT DISTINCT ON (any_reason.task_id) any_reason.task_id,
            any_reason.reason,
            any_reason.since
           FROM ( SELECT t.id AS task_id,
                    t.waiting_reason AS reason,
                    t.active_at AS since
                   FROM public.tasks t
                  WHERE ((t.project_id = p.id) AND (t.lane = 'person'::public.lane))
                UNION ALL
                 SELECT t.id,
                    'silent_claim'::text,
                    t.active_at
                   FROM public.tasks t
                  WHERE ((t.project_id = p.id) AND (t.lane = 'held'::public.lane) AND (t.claim_expires_at IS NULL) AND (t.active_at < p.stale_before))
                UNION ALL
                 SELECT t.id,
                    'no_reviewer'::text,
                    t.active_at
                   FROM public.tasks t
                  WHERE ((t.project_id = p.id) AND (t.lane = 'review'::public.lane) AND (t.route_profile = ''::text) AND (NOT p.paused) AND (t.active_at < p.stale_before))
                UNION ALL
                 SELECT idle.id,
                    'no_worker'::text,
                    idle.since
                   FROM ( SELECT oldest.id,
                            GREATEST(oldest.active_at, ( SELECT max(h.held_at) AS max
                                   FROM public.tasks h
                                  WHERE ((h.project_id = p.id) AND (h.lane = ANY (ARRAY['waiting'::public.lane, 'work'::public.lane, 'review'::public.lane, 'person'::public.lane])))), ( SELECT max(c.held_at) AS max
                                   FROM public.closed_tasks c
                                  WHERE (c.project_id = p.id))) AS since
                           FROM ( SELECT t.id,
                                    t.active_at
                                   FROM public.tasks t
                                  WHERE ((t.project_id = p.id) AND (t.lane = 'work'::public.lane) AND (t.route = 'work'::text) AND (t.route_profile = ''::text) AND (t.active_at < p.stale_before) AND (NOT p.paused) AND (p.budget_spent_at IS NULL) AND (NOT (EXISTS ( SELECT 1
   FROM public.tasks h
  WHERE ((h.project_id = p.id) AND (h.lane = 'held'::public.lane))))))
                                  ORDER BY t.active_at, t.id
                                 LIMIT 1) oldest
                         OFFSET 0) idle
                  WHERE (idle.since < p.stale_before)
                UNION ALL
                 SELECT oldest.id,
                    'no_profile'::text,
                    oldest.active_at
                   FROM ( SELECT DISTINCT ON (t.route_profile, t.lane) t.id,
                            t.lane,
                            t.route_profile,
                            t.active_at
                           FROM public.tasks t
                          WHERE ((t.project_id = p.id) AND (t.route_profile <> ''::text) AND (t.active_at < p.stale_before) AND (NOT p.paused) AND ((t.lane = 'review'::public.lane) OR ((t.lane = 'work'::public.lane) AND (p.budget_spent_at IS NULL))))
                          ORDER BY t.route_profile, t.lane, t.active_at, t.id
                         OFFSET 0) oldest
                  WHERE ((NOT (EXISTS ( SELECT 1
                           FROM public.tasks h
                          WHERE ((h.project_id = p.id) AND (h.lane = 'held'::public.lane) AND (h.route_profile = oldest.route_profile))))) AND (NOT (EXISTS ( SELECT 1
                           FROM public.offered_profiles o
                          WHERE ((o.project_id = p.id) AND (o.lane = oldest.lane) AND (o.name = oldest.route_profile))))))
                UNION ALL
                ( SELECT t.id,
                        CASE
                            WHEN (p.unpriced IS NULL) THEN 'daily_budget'::text
                            ELSE 'no_price'::text
                        END AS "case",
                    GREATEST(t.active_at, p.budget_spent_at) AS "greatest"
                   FROM public.tasks t
                  WHERE ((t.project_id = p.id) AND (t.lane = 'work'::public.lane) AND (t.route <> 'land'::text) AND (NOT p.paused) AND (p.budget_spent_at IS NOT NULL))
                  ORDER BY t.active_at, t.id
                 LIMIT 1)
                UNION ALL
                 SELECT idle.id,
                    'no_lander'::text,
                    idle.since
                   FROM ( SELECT oldest.id,
                            GREATEST(oldest.active_at, ( SELECT max(h.held_at) AS max
                                   FROM public.tasks h
                                  WHERE ((h.project_id = p.id) AND (h.lane = ANY (ARRAY['work'::public.lane, 'review'::public.lane])) AND (h.route = 'land'::text) AND (h.turn_until IS NULL))), ( SELECT max(c.held_at) AS max
                                   FROM public.closed_tasks c
                                  WHERE (c.project_id = p.id))) AS since
                           FROM ( SELECT t.id,
                                    t.active_at
                                   FROM public.offers t
                                  WHERE ((t.project_id = p.id) AND (t.lane = 'work'::public.lane) AND (t.route = 'land'::text) AND (NOT p.paused) AND (t.active_at < p.stale_before) AND (NOT (EXISTS ( SELECT 1
   FROM public.tasks h
  WHERE ((h.project_id = p.id) AND (h.lane = 'held'::public.lane) AND (h.route = 'land'::text))))))
                                  ORDER BY t.active_at, t.id
                                 LIMIT 1) oldest
                         OFFSET 0) idle
                  WHERE (idle.since < p.stale_before)
                UNION ALL
                 SELECT t.id,
                    'pull_request'::text,
                    t.active_at
                   FROM public.tasks t
                  WHERE ((t.project_id = p.id) AND (t.lane = 'waiting'::public.lane) AND (t.route = 'land'::text) AND ( SELECT (s.base_wait IS NULL)
                           FROM public.stages s
                          WHERE (s.id = t.stage_id)))
                UNION ALL
                ( SELECT t.id,
                    'base_fails'::text,
                    t.active_at
                   FROM (public.stages s
                     JOIN public.tasks t ON ((t.id = s.task_id)))
                  WHERE ((s.base_wait ? 'retry_at'::text) AND (t.project_id = p.id))
                  ORDER BY t.active_at, t.id
                 LIMIT 1)
                UNION ALL
                ( SELECT t.id,
                    'no_planner'::text,
                    t.active_at
                   FROM public.tasks t
                  WHERE ((t.project_id = p.id) AND (t.lane = 'work'::public.lane) AND (t.route = 'plan'::text) AND (NOT p.paused) AND (t.active_at < p.stale_before) AND (p.budget_spent_at IS NULL) AND (NOT (EXISTS ( SELECT 1
                           FROM public.planners
                          WHERE (planners.project_id = p.id)))))
                  ORDER BY t.active_at, t.id
                 LIMIT 1)
                UNION ALL
                 SELECT t.id,
                    'plan'::text,
                    t.active_at
                   FROM public.tasks t
                  WHERE ((t.project_id = p.id) AND (t.lane = 'draft'::public.lane) AND (t.assignment IS NOT NULL) AND (t.part_of = 0) AND (t.stage_id IS NOT NULL))
                UNION ALL
                 SELECT oldest.id,
                    'runner_silent'::text,
                    GREATEST(oldest.active_at, last.seen_at) AS "greatest"
                   FROM ( SELECT r.seen_at,
                            r.state
                           FROM public.runner_roles r
                          WHERE ((r.project_id = p.id) OR ((r.project_id IS NULL) AND ((r.key_projects = '{}'::text[]) OR (p.slug = ANY (r.key_projects)))))
                          ORDER BY r.seen_at DESC
                         LIMIT 1) last,
                    LATERAL ( SELECT t.id,
                            t.active_at
                           FROM public.tasks t
                          WHERE ((NOT p.paused) AND (NOT (last.state ? 'stopped'::text)) AND ((last.seen_at >= (now() - '1 day'::interval)) AND (last.seen_at <= (now() - '00:02:00'::interval))) AND (t.project_id = p.id) AND (t.lane = ANY (ARRAY['work'::public.lane, 'review'::public.lane, 'held'::public.lane])) AND (NOT (EXISTS ( SELECT 1
                                   FROM public.tasks h
                                  WHERE ((h.project_id = p.id) AND (h.lane = 'held'::public.lane) AND (h.active_at > (last.seen_at + '00:01:00'::interval)))))))
                          ORDER BY (t.id + 0)
                         LIMIT 1) oldest) any_reason
          ORDER BY any_reason.task_id, (any_reason.reason <> 'runner_silent'::text)) w;


COMMENT ON VIEW public.waits IS '33374e77d4347e1d57e2fad2f3103949bae5d7896247c434415383ba07ab8892';


ALTER TABLE ONLY public.journal ALTER COLUMN id SET DEFAULT nextval('public.journal_id_seq'::regclass);


ALTER TABLE ONLY public.river_job ALTER COLUMN id SET DEFAULT nextval('public.river_job_id_seq'::regclass);


ALTER TABLE ONLY public.river_notification ALTER COLUMN id SET DEFAULT nextval('public.river_notification_id_seq'::regclass);


ALTER TABLE ONLY public.runs ALTER COLUMN id SET DEFAULT nextval('public.runs_id_seq'::regclass);


ALTER TABLE ONLY public.stages ALTER COLUMN id SET DEFAULT nextval('public.stages_id_seq'::regclass);


ALTER TABLE ONLY public.tasks ALTER COLUMN id SET DEFAULT nextval('public.tasks_id_seq'::regclass);


INSERT INTO public.changes_since VALUES (28, 1, '{"diff": "diff --git a/fix b/fix\nnew file mode 100644\n--- /dev/null\n+++ b/fix\n@@ -0,0 +1,1 @@\n+checked\n", "files": [{"path": "fix", "added": 1, "deleted": 0}]}');


INSERT INTO public.closed_tasks VALUES (2, 1, 'done', '2027-01-02 08:01:10.734814+00', '2027-01-02 08:01:10.736625+00', false, NULL);
INSERT INTO public.closed_tasks VALUES (4, 1, 'done', '2027-01-02 08:01:10.744772+00', '2027-01-02 08:01:10.745785+00', false, NULL);
INSERT INTO public.closed_tasks VALUES (5, 1, 'cancelled', NULL, '2027-01-02 08:01:10.750907+00', false, NULL);
INSERT INTO public.closed_tasks VALUES (7, 3, 'done', '2027-01-02 08:01:10.765031+00', '2027-01-02 08:01:10.765169+00', true, NULL);
INSERT INTO public.closed_tasks VALUES (8, 3, 'cancelled', NULL, '2027-01-02 08:01:10.767954+00', false, NULL);
INSERT INTO public.closed_tasks VALUES (9, 3, 'done', '2027-01-02 08:01:10.778391+00', '2027-01-02 08:01:10.778513+00', true, NULL);
INSERT INTO public.closed_tasks VALUES (10, 3, 'done', '2027-01-02 08:01:10.792288+00', '2027-01-02 08:01:10.792414+00', true, NULL);
INSERT INTO public.closed_tasks VALUES (15, 3, 'cancelled', '2027-01-02 08:01:10.883556+00', '2027-01-02 08:01:10.884477+00', false, NULL);


INSERT INTO public.deleted_projects VALUES ('gone', '2027-01-02 08:01:14.401123+00');


INSERT INTO public.dependencies VALUES (6, 5);
INSERT INTO public.dependencies VALUES (8, 7);


INSERT INTO public.destinations OVERRIDING SYSTEM VALUE VALUES (1, 'telegram', '-100123', 0, '', NULL, NULL, '502 Bad Gateway, with a body that is not the Bot API''s', '2027-01-02 08:01:14.327541+00', false, '2027-01-02 08:01:14.327541+00', NULL);


INSERT INTO public.feed VALUES (1, 1);
INSERT INTO public.feed VALUES (2, 2);
INSERT INTO public.feed VALUES (3, 3);
INSERT INTO public.feed VALUES (4, 4);
INSERT INTO public.feed VALUES (5, 5);
INSERT INTO public.feed VALUES (6, 6);
INSERT INTO public.feed VALUES (7, 7);
INSERT INTO public.feed VALUES (8, 8);
INSERT INTO public.feed VALUES (9, 9);
INSERT INTO public.feed VALUES (10, 10);
INSERT INTO public.feed VALUES (11, 11);
INSERT INTO public.feed VALUES (12, 12);
INSERT INTO public.feed VALUES (13, 13);
INSERT INTO public.feed VALUES (14, 14);
INSERT INTO public.feed VALUES (15, 15);
INSERT INTO public.feed VALUES (16, 16);
INSERT INTO public.feed VALUES (17, 17);
INSERT INTO public.feed VALUES (18, 18);
INSERT INTO public.feed VALUES (19, 19);
INSERT INTO public.feed VALUES (20, 20);
INSERT INTO public.feed VALUES (21, 21);
INSERT INTO public.feed VALUES (22, 22);
INSERT INTO public.feed VALUES (23, 23);
INSERT INTO public.feed VALUES (24, 24);
INSERT INTO public.feed VALUES (25, 25);
INSERT INTO public.feed VALUES (26, 26);
INSERT INTO public.feed VALUES (27, 27);
INSERT INTO public.feed VALUES (28, 28);
INSERT INTO public.feed VALUES (29, 29);
INSERT INTO public.feed VALUES (30, 30);
INSERT INTO public.feed VALUES (31, 31);
INSERT INTO public.feed VALUES (32, 32);
INSERT INTO public.feed VALUES (33, 33);
INSERT INTO public.feed VALUES (34, 34);
INSERT INTO public.feed VALUES (35, 35);
INSERT INTO public.feed VALUES (36, 36);
INSERT INTO public.feed VALUES (37, 37);
INSERT INTO public.feed VALUES (38, 38);
INSERT INTO public.feed VALUES (39, 39);
INSERT INTO public.feed VALUES (40, 40);
INSERT INTO public.feed VALUES (41, 41);
INSERT INTO public.feed VALUES (42, 42);
INSERT INTO public.feed VALUES (43, 43);
INSERT INTO public.feed VALUES (44, 44);
INSERT INTO public.feed VALUES (45, 45);
INSERT INTO public.feed VALUES (46, 46);
INSERT INTO public.feed VALUES (47, 47);
INSERT INTO public.feed VALUES (48, 48);
INSERT INTO public.feed VALUES (49, 49);
INSERT INTO public.feed VALUES (50, 50);
INSERT INTO public.feed VALUES (51, 51);
INSERT INTO public.feed VALUES (52, 52);
INSERT INTO public.feed VALUES (53, 53);
INSERT INTO public.feed VALUES (54, 54);
INSERT INTO public.feed VALUES (55, 55);
INSERT INTO public.feed VALUES (56, 56);
INSERT INTO public.feed VALUES (57, 57);
INSERT INTO public.feed VALUES (58, 58);
INSERT INTO public.feed VALUES (59, 59);
INSERT INTO public.feed VALUES (60, 60);
INSERT INTO public.feed VALUES (61, 61);
INSERT INTO public.feed VALUES (62, 62);
INSERT INTO public.feed VALUES (63, 63);
INSERT INTO public.feed VALUES (64, 64);
INSERT INTO public.feed VALUES (65, 65);
INSERT INTO public.feed VALUES (66, 66);
INSERT INTO public.feed VALUES (67, 67);
INSERT INTO public.feed VALUES (68, 68);
INSERT INTO public.feed VALUES (69, 69);
INSERT INTO public.feed VALUES (70, 70);
INSERT INTO public.feed VALUES (71, 71);
INSERT INTO public.feed VALUES (72, 72);
INSERT INTO public.feed VALUES (73, 73);
INSERT INTO public.feed VALUES (74, 74);
INSERT INTO public.feed VALUES (75, 75);
INSERT INTO public.feed VALUES (76, 76);
INSERT INTO public.feed VALUES (77, 77);
INSERT INTO public.feed VALUES (78, 78);
INSERT INTO public.feed VALUES (79, 79);
INSERT INTO public.feed VALUES (80, 80);
INSERT INTO public.feed VALUES (81, 81);
INSERT INTO public.feed VALUES (82, 82);
INSERT INTO public.feed VALUES (83, 83);
INSERT INTO public.feed VALUES (84, 84);
INSERT INTO public.feed VALUES (85, 85);
INSERT INTO public.feed VALUES (86, 86);
INSERT INTO public.feed VALUES (87, 87);
INSERT INTO public.feed VALUES (88, 88);
INSERT INTO public.feed VALUES (89, 89);
INSERT INTO public.feed VALUES (90, 90);
INSERT INTO public.feed VALUES (91, 91);
INSERT INTO public.feed VALUES (92, 92);
INSERT INTO public.feed VALUES (93, 93);
INSERT INTO public.feed VALUES (94, 94);
INSERT INTO public.feed VALUES (95, 95);
INSERT INTO public.feed VALUES (96, 96);
INSERT INTO public.feed VALUES (97, 97);
INSERT INTO public.feed VALUES (98, 98);
INSERT INTO public.feed VALUES (99, 99);
INSERT INTO public.feed VALUES (100, 100);
INSERT INTO public.feed VALUES (101, 101);
INSERT INTO public.feed VALUES (102, 102);
INSERT INTO public.feed VALUES (103, 103);
INSERT INTO public.feed VALUES (104, 104);
INSERT INTO public.feed VALUES (105, 105);
INSERT INTO public.feed VALUES (106, 106);
INSERT INTO public.feed VALUES (107, 107);
INSERT INTO public.feed VALUES (108, 108);
INSERT INTO public.feed VALUES (109, 109);
INSERT INTO public.feed VALUES (110, 110);
INSERT INTO public.feed VALUES (111, 111);
INSERT INTO public.feed VALUES (112, 112);
INSERT INTO public.feed VALUES (113, 113);
INSERT INTO public.feed VALUES (114, 114);
INSERT INTO public.feed VALUES (115, 115);
INSERT INTO public.feed VALUES (116, 116);
INSERT INTO public.feed VALUES (117, 117);
INSERT INTO public.feed VALUES (118, 118);
INSERT INTO public.feed VALUES (119, 119);
INSERT INTO public.feed VALUES (120, 120);
INSERT INTO public.feed VALUES (121, 121);
INSERT INTO public.feed VALUES (122, 122);
INSERT INTO public.feed VALUES (123, 123);
INSERT INTO public.feed VALUES (124, 124);
INSERT INTO public.feed VALUES (125, 125);
INSERT INTO public.feed VALUES (126, 126);
INSERT INTO public.feed VALUES (127, 127);
INSERT INTO public.feed VALUES (128, 128);
INSERT INTO public.feed VALUES (129, 129);
INSERT INTO public.feed VALUES (130, 130);
INSERT INTO public.feed VALUES (131, 131);
INSERT INTO public.feed VALUES (132, 132);
INSERT INTO public.feed VALUES (133, 133);
INSERT INTO public.feed VALUES (134, 134);
INSERT INTO public.feed VALUES (135, 135);
INSERT INTO public.feed VALUES (136, 136);
INSERT INTO public.feed VALUES (137, 137);
INSERT INTO public.feed VALUES (138, 138);
INSERT INTO public.feed VALUES (139, 139);
INSERT INTO public.feed VALUES (140, 140);
INSERT INTO public.feed VALUES (141, 141);
INSERT INTO public.feed VALUES (142, 142);
INSERT INTO public.feed VALUES (143, 143);
INSERT INTO public.feed VALUES (144, 144);
INSERT INTO public.feed VALUES (145, 145);
INSERT INTO public.feed VALUES (146, 146);
INSERT INTO public.feed VALUES (147, 147);
INSERT INTO public.feed VALUES (148, 148);
INSERT INTO public.feed VALUES (149, 149);
INSERT INTO public.feed VALUES (150, 150);
INSERT INTO public.feed VALUES (151, 151);
INSERT INTO public.feed VALUES (152, 152);
INSERT INTO public.feed VALUES (153, 153);
INSERT INTO public.feed VALUES (154, 154);
INSERT INTO public.feed VALUES (155, 155);
INSERT INTO public.feed VALUES (156, 156);
INSERT INTO public.feed VALUES (157, 157);
INSERT INTO public.feed VALUES (158, 158);
INSERT INTO public.feed VALUES (159, 159);
INSERT INTO public.feed VALUES (160, 160);
INSERT INTO public.feed VALUES (161, 161);
INSERT INTO public.feed VALUES (162, 162);
INSERT INTO public.feed VALUES (163, 163);
INSERT INTO public.feed VALUES (164, 164);
INSERT INTO public.feed VALUES (165, 165);
INSERT INTO public.feed VALUES (166, 166);
INSERT INTO public.feed VALUES (167, 167);
INSERT INTO public.feed VALUES (168, 168);
INSERT INTO public.feed VALUES (169, 169);
INSERT INTO public.feed VALUES (170, 170);
INSERT INTO public.feed VALUES (171, 171);
INSERT INTO public.feed VALUES (172, 172);
INSERT INTO public.feed VALUES (173, 173);
INSERT INTO public.feed VALUES (174, 174);
INSERT INTO public.feed VALUES (175, 175);
INSERT INTO public.feed VALUES (176, 176);
INSERT INTO public.feed VALUES (177, 177);
INSERT INTO public.feed VALUES (178, 178);
INSERT INTO public.feed VALUES (179, 179);
INSERT INTO public.feed VALUES (180, 180);
INSERT INTO public.feed VALUES (181, 181);
INSERT INTO public.feed VALUES (182, 182);
INSERT INTO public.feed VALUES (183, 183);
INSERT INTO public.feed VALUES (184, 184);
INSERT INTO public.feed VALUES (185, 185);
INSERT INTO public.feed VALUES (186, 186);
INSERT INTO public.feed VALUES (187, 187);
INSERT INTO public.feed VALUES (188, 188);
INSERT INTO public.feed VALUES (189, 189);
INSERT INTO public.feed VALUES (190, 190);
INSERT INTO public.feed VALUES (191, 191);
INSERT INTO public.feed VALUES (192, 192);
INSERT INTO public.feed VALUES (193, 193);
INSERT INTO public.feed VALUES (194, 194);
INSERT INTO public.feed VALUES (195, 195);
INSERT INTO public.feed VALUES (196, 196);
INSERT INTO public.feed VALUES (197, 197);
INSERT INTO public.feed VALUES (198, 198);
INSERT INTO public.feed VALUES (199, 199);


INSERT INTO public.file_chunks VALUES (1, 0, '\x612c620a');
INSERT INTO public.file_chunks VALUES (2, 0, '\x89504e4700');


INSERT INTO public.file_contents OVERRIDING SYSTEM VALUE VALUES (1, NULL);
INSERT INTO public.file_contents OVERRIDING SYSTEM VALUE VALUES (2, NULL);


INSERT INTO public.files OVERRIDING SYSTEM VALUE VALUES (1, 2, 'input', 0, 0, 'Größe.csv', 4, '5be08c9684a1d25efcee09318204824278b08bbfb4aef973ffefd0b9d7478313', false, 1, 'owner', '2027-01-02 08:01:10.72662+00', '');
INSERT INTO public.files OVERRIDING SYSTEM VALUE VALUES (2, 2, 'output', 2, 1, 'figures/plot.png', 5, 'ad91235e882292469812e16da0b8fc77075a7c6d6f8760c24be14a5c792508cf', false, 2, 'worker', '2027-01-02 08:01:10.733691+00', '');


INSERT INTO public.form_results VALUES ('\x2355f0a33aaef5873262c06ef1d8b5a89c7c0ff8fa2e713d21c00ea8bcdbe4ec', '\x941d6d49eb3553fe118871f8f9b8d95654c22d943dda6e35a3302101da4136159a2c24f6a9b88d79f8c5bbb4f7355507b5ba8d16e321efefef0c217977bb9a82dfd83a74657a58f622aeddd80bb42b8833683f3d83ca97ad4a01', '2027-01-02 08:16:09.562825+00');
INSERT INTO public.form_results VALUES ('\xff35e657387360594eaff4a757dc701516084a4a7bd7987223f393adf22c251e', '\xbfe5123435dd003ccf414835c454df35c3660fca4e522dbcbac95af08c5978d2ce6c6d7675a6495eb58b3ff68a867bd1f5bb4d1d7329321ade57b97f048452e02939be2f2c88cd9c6bfd3fa59a157a77384fdcf0dc2de19d88841e9ee17e0e1df6cb5d2f050391a5e2d561bb5536c2c21d60a601b315fbe4ae02ecd98cb6e39a02c8051155ebbc3d9436d74d626607654ee1c9c63fb7b3cec0243dacd74275282a8c0f3f9b78239648dfc4b3a9eac061c14e9b6e1971b7efd1c0497c50733bd5db4878fc1719d2d4b8c5d903002b249946b41a191f248e027230bf0bf885e85d35cba0d35a78f598aa47dcd5b3e000d95575849f04980edaea2e17e48e2fe91b7bf7d4b6b256a9ba63bd8d53c396372072d723491b', '2027-01-02 08:16:10.671434+00');
INSERT INTO public.form_results VALUES ('\x1eb41f291c629b409e066dbfa02efcb7325086316b833e89004ac00f75c9777e', '\x5f8378b4467e5c8df98cf525c0fd646e4d5e17d574a836d55ca821fe36ccfc70d602726831890507e1750c59d63620f6f267843d3a030c63ba79a0c2933c109d1b65c6a5789ba98ae4001a32731d6c938e5d5c8616c779f18ed6dbf704a3542ecbe7be627aef9e9fc050a86b518bf637bda26868a52a1f92285861332b18400a9c987d184100f0020ea0dd3dae9b321f1dac7460bb1776433d258b11000e2c82ba5c9ebd6648f14a8b449134c5ae4c71f6c0da2d1e97f041cff789cc33d1e5d8e8848696ccca7f2ad1bb2388b3c4b97c3f5b991648ff5976aa13c224b944388b1226f8994a230a2f9961cd18b78456acd13040141facdbe3f99cc500649d6fabfd34c151f7f96ac4cab09d4d7690b433', '2027-01-02 08:16:10.690996+00');
INSERT INTO public.form_results VALUES ('\xb7669967df7da765d5d26fd93362046afa30c8e9c7e0553a8066b035f7d497ae', '\xd820cde6ab7fa806bffa5baaeccf59638175cf6069d700156135802cac1e918dc351b79165e59962363a1b3ed5badee38f91ba47fb7f575e9279c206a52934f5088c30914f342bf84fcd987bcbd8493dfb04648f42cf003dd91b6890955bac9b6dc34cb2abd4710b20ce7733ce6b4ed0f96e3dc0977e4eba08cacbec40813d52fd7f597719f23d0cf3d9d7', '2027-01-03 08:01:10.691157+00');


INSERT INTO public.goose_db_version VALUES (1, 0, true, '2027-01-02 08:01:09.383625');
INSERT INTO public.goose_db_version VALUES (2, 1, true, '2027-01-02 08:01:09.392024');
INSERT INTO public.goose_db_version VALUES (3, 2, true, '2027-01-02 08:01:09.407858');
INSERT INTO public.goose_db_version VALUES (4, 3, true, '2027-01-02 08:01:09.432817');
INSERT INTO public.goose_db_version VALUES (5, 4, true, '2027-01-02 08:01:09.43297');
INSERT INTO public.goose_db_version VALUES (6, 5, true, '2027-01-02 08:01:09.436447');
INSERT INTO public.goose_db_version VALUES (7, 6, true, '2027-01-02 08:01:09.439079');
INSERT INTO public.goose_db_version VALUES (8, 7, true, '2027-01-02 08:01:09.439839');
INSERT INTO public.goose_db_version VALUES (9, 8, true, '2027-01-02 08:01:09.444571');
INSERT INTO public.goose_db_version VALUES (10, 9, true, '2027-01-02 08:01:09.448881');
INSERT INTO public.goose_db_version VALUES (11, 10, true, '2027-01-02 08:01:09.451847');
INSERT INTO public.goose_db_version VALUES (12, 11, true, '2027-01-02 08:01:09.452601');
INSERT INTO public.goose_db_version VALUES (13, 12, true, '2027-01-02 08:01:09.457888');
INSERT INTO public.goose_db_version VALUES (14, 13, true, '2027-01-02 08:01:09.463713');
INSERT INTO public.goose_db_version VALUES (15, 14, true, '2027-01-02 08:01:09.468543');
INSERT INTO public.goose_db_version VALUES (16, 15, true, '2027-01-02 08:01:09.46933');
INSERT INTO public.goose_db_version VALUES (17, 16, true, '2027-01-02 08:01:09.470382');
INSERT INTO public.goose_db_version VALUES (18, 17, true, '2027-01-02 08:01:09.471949');
INSERT INTO public.goose_db_version VALUES (19, 18, true, '2027-01-02 08:01:09.473256');
INSERT INTO public.goose_db_version VALUES (20, 19, true, '2027-01-02 08:01:09.474424');
INSERT INTO public.goose_db_version VALUES (21, 20, true, '2027-01-02 08:01:09.476897');
INSERT INTO public.goose_db_version VALUES (22, 21, true, '2027-01-02 08:01:09.480938');
INSERT INTO public.goose_db_version VALUES (23, 22, true, '2027-01-02 08:01:09.482304');
INSERT INTO public.goose_db_version VALUES (24, 23, true, '2027-01-02 08:01:09.484165');
INSERT INTO public.goose_db_version VALUES (25, 24, true, '2027-01-02 08:01:09.485623');


INSERT INTO public.grants OVERRIDING SYSTEM VALUE VALUES (1, 1, 1, 'baton-cli', 'The baton command', 'mcp', '{tasks:read,tasks:write,tasks:work,tasks:review}', 'http://127.0.0.1:1/callback', '\xbfeb68cc0ff554ea69a69f682ae30fc9804d49c9f4a22dad56a0a0844a1ce3a9', '-R75rLZ96KCp9s0-SZNlnHgqrMY-bImwW2GgcJpfZec', '2027-01-02 08:01:10.68377+00', '2027-01-02 08:01:10.685359+00', '2027-02-01 08:01:10.685359+00');
INSERT INTO public.grants OVERRIDING SYSTEM VALUE VALUES (2, 1, 1, 'baton-cli', 'The baton command', 'mcp', '{tasks:read,tasks:write,tasks:work,tasks:review}', 'http://127.0.0.1:1/callback', '\xc6e02a199cc1c6679e282ef6a14714f8f6a638e4a9f5525aebdcd7070b230fb0', '-R75rLZ96KCp9s0-SZNlnHgqrMY-bImwW2GgcJpfZec', '2027-01-02 08:01:10.688081+00', NULL, '2027-01-02 08:06:10.688081+00');


INSERT INTO public.journal VALUES (1, 1, NULL, 'create', 'agent', 'manager', 'key:1', 'manager', '', '', '{}', '2027-01-02 08:01:10.704194+00');
INSERT INTO public.journal VALUES (2, 2, NULL, 'create', 'agent', 'manager', 'key:1', 'manager', '', '', '{}', '2027-01-02 08:01:10.719655+00');
INSERT INTO public.journal VALUES (3, 2, NULL, 'ready', 'agent', 'manager', 'key:1', 'manager', '', '', '{}', '2027-01-02 08:01:10.719655+00');
INSERT INTO public.journal VALUES (4, 2, 2, 'open', 'system', 'baton', '', '', '', '', '{"to": "ready", "from": "pending", "attempt": 1}', '2027-01-02 08:01:10.719655+00');
INSERT INTO public.journal VALUES (5, 2, 3, 'cancel', 'agent', 'manager', 'key:1', 'manager', '', 'Not needed.', '{"to": "cancelled", "from": "pending", "attempt": 1, "revision": 2}', '2027-01-02 08:01:10.722314+00');
INSERT INTO public.journal VALUES (6, 2, NULL, 'edit', 'person', 'owner', 'sign_in:1', 'owner', 'panel', 'Added the input "Größe.csv".', '{"fields": ["inputs"], "revision": 3}', '2027-01-02 08:01:10.72662+00');
INSERT INTO public.journal VALUES (7, 2, 2, 'claim', 'agent', 'worker', 'key:2', 'worker', '', '', '{"to": "in_progress", "from": "ready", "attempt": 1, "revision": 4}', '2027-01-02 08:01:10.730403+00');
INSERT INTO public.journal VALUES (8, 2, 2, 'report', 'agent', 'worker', 'key:2', 'worker', '', 'Built.', '{"to": "review", "from": "in_progress", "model": "small", "notes": ["It is slow.", "It is old."], "usage": {"seconds": 0, "cost_usd": 0.5, "input_tokens": 5, "output_tokens": 0}, "attempt": 1, "revision": 5, "result_ref": "abc123"}', '2027-01-02 08:01:10.734913+00');
INSERT INTO public.journal VALUES (9, 2, 2, 'accept', 'agent', 'reviewer', 'key:3', 'reviewer', '', '', '{"to": "done", "from": "review", "judge": "key:3", "checks": [{"name": "unit", "output": "ok", "passed": true}], "attempt": 1, "revision": 6, "result_ref": "abc123"}', '2027-01-02 08:01:10.736625+00');
INSERT INTO public.journal VALUES (10, 2, NULL, 'done', 'system', 'baton', '', '', '', '', '{"revision": 6}', '2027-01-02 08:01:10.736625+00');
INSERT INTO public.journal VALUES (11, 3, NULL, 'create', 'person', 'owner', 'sign_in:1', 'owner', 'panel', '', '{}', '2027-01-02 08:01:10.740898+00');
INSERT INTO public.journal VALUES (12, 2, NULL, 'comment', 'person', 'owner', 'sign_in:1', 'owner', 'panel', 'Thanks.', '{}', '2027-01-02 08:01:10.742264+00');
INSERT INTO public.journal VALUES (13, 4, NULL, 'create', 'agent', 'manager', 'key:1', 'manager', '', '', '{}', '2027-01-02 08:01:10.742909+00');
INSERT INTO public.journal VALUES (14, 4, NULL, 'ready', 'agent', 'manager', 'key:1', 'manager', '', '', '{}', '2027-01-02 08:01:10.742909+00');
INSERT INTO public.journal VALUES (15, 4, 5, 'open', 'system', 'baton', '', '', '', '', '{"to": "ready", "from": "pending", "attempt": 1}', '2027-01-02 08:01:10.742909+00');
INSERT INTO public.journal VALUES (16, 4, 5, 'claim', 'agent', 'worker', 'key:2', 'worker', '', '', '{"to": "in_progress", "from": "ready", "attempt": 1, "revision": 2}', '2027-01-02 08:01:10.744154+00');
INSERT INTO public.journal VALUES (17, 4, 5, 'report', 'agent', 'worker', 'key:2', 'worker', '', '[dry run] Nothing was done.', '{"to": "review", "from": "in_progress", "attempt": 1, "revision": 3}', '2027-01-02 08:01:10.744905+00');
INSERT INTO public.journal VALUES (18, 4, 5, 'accept', 'agent', 'reviewer', 'key:3', 'reviewer', '', '', '{"to": "done", "from": "review", "judge": "key:3", "attempt": 1, "revision": 4}', '2027-01-02 08:01:10.745785+00');
INSERT INTO public.journal VALUES (19, 4, NULL, 'done', 'system', 'baton', '', '', '', 'This was a dry run, so nothing lands.', '{"revision": 4}', '2027-01-02 08:01:10.745785+00');
INSERT INTO public.journal VALUES (20, 5, NULL, 'create', 'agent', 'manager', 'key:1', 'manager', '', '', '{}', '2027-01-02 08:01:10.746693+00');
INSERT INTO public.journal VALUES (21, 5, NULL, 'ready', 'agent', 'manager', 'key:1', 'manager', '', '', '{}', '2027-01-02 08:01:10.746693+00');
INSERT INTO public.journal VALUES (22, 5, 6, 'open', 'system', 'baton', '', '', '', '', '{"to": "ready", "from": "pending", "attempt": 1}', '2027-01-02 08:01:10.746693+00');
INSERT INTO public.journal VALUES (23, 6, NULL, 'create', 'agent', 'manager', 'key:1', 'manager', '', '', '{}', '2027-01-02 08:01:10.748197+00');
INSERT INTO public.journal VALUES (24, 6, NULL, 'ready', 'agent', 'manager', 'key:1', 'manager', '', '', '{}', '2027-01-02 08:01:10.748197+00');
INSERT INTO public.journal VALUES (25, 5, 6, 'cancel', 'agent', 'manager', 'key:1', 'manager', '', '', '{"to": "cancelled", "from": "ready", "attempt": 1, "revision": 2}', '2027-01-02 08:01:10.750907+00');
INSERT INTO public.journal VALUES (26, 5, 7, 'cancel', 'agent', 'manager', 'key:1', 'manager', '', '', '{"to": "cancelled", "from": "pending", "attempt": 1, "revision": 2}', '2027-01-02 08:01:10.750907+00');
INSERT INTO public.journal VALUES (27, 5, NULL, 'cancel', 'agent', 'manager', 'key:1', 'manager', '', 'Obsolete.', '{"revision": 2}', '2027-01-02 08:01:10.750907+00');
INSERT INTO public.journal VALUES (28, 6, 8, 'stall', 'system', 'baton', '', '', '', 'A task that this one depends on was cancelled. Remove the dependency, or cancel this task too.', '{"wait": "dependency_cancelled", "attempt": 1}', '2027-01-02 08:01:10.752324+00');
INSERT INTO public.journal VALUES (29, 7, NULL, 'create', 'agent', 'manager', 'key:1', 'manager', '', '', '{}', '2027-01-02 08:01:10.755469+00');
INSERT INTO public.journal VALUES (30, 7, NULL, 'ready', 'agent', 'manager', 'key:1', 'manager', '', '', '{}', '2027-01-02 08:01:10.755469+00');
INSERT INTO public.journal VALUES (31, 7, 9, 'open', 'system', 'baton', '', '', '', '', '{"to": "ready", "from": "pending", "attempt": 1}', '2027-01-02 08:01:10.755469+00');
INSERT INTO public.journal VALUES (32, 7, 9, 'claim', 'agent', 'worker', 'key:2', 'worker', '', '', '{"to": "in_progress", "from": "ready", "attempt": 1, "revision": 2}', '2027-01-02 08:01:10.756416+00');
INSERT INTO public.journal VALUES (33, 7, 9, 'report', 'agent', 'worker', 'key:2', 'worker', '', 'Done.', '{"to": "review", "from": "in_progress", "commit": {"base": "ba5e000000000000000000000000000000000000", "head": "a000000000000000000000000000000000000001", "start": "ba5e000000000000000000000000000000000000", "branch": "task"}, "attempt": 1, "revision": 3, "result_ref": "task@a000000000000000000000000000000000000001"}', '2027-01-02 08:01:10.757269+00');
INSERT INTO public.journal VALUES (34, 7, 9, 'accept', 'agent', 'reviewer', 'key:3', 'reviewer', '', '', '{"to": "done", "from": "review", "judge": "key:3", "attempt": 1, "revision": 4, "result_ref": "task@a000000000000000000000000000000000000001"}', '2027-01-02 08:01:10.758731+00');
INSERT INTO public.journal VALUES (35, 7, 10, 'open', 'system', 'baton', '', '', '', '', '{"to": "ready", "from": "pending", "attempt": 1, "revision": 4}', '2027-01-02 08:01:10.758731+00');
INSERT INTO public.journal VALUES (36, 7, 10, 'claim', 'agent', 'worker', 'key:2', 'worker', '', '', '{"to": "in_progress", "from": "ready", "attempt": 1, "revision": 5}', '2027-01-02 08:01:10.762763+00');
INSERT INTO public.journal VALUES (37, 7, 10, 'landing', 'agent', 'worker', 'key:2', 'worker', '', 'Commit ca0000000000 passed the checks, and goes onto landed next.', '{"step": "candidate", "checks": [{"name": "test", "passed": true}], "attempt": 1, "revision": 6}', '2027-01-02 08:01:10.764353+00');
INSERT INTO public.journal VALUES (38, 7, 10, 'landed', 'agent', 'worker', 'key:2', 'worker', '', 'Landed on landed as ca0000000000.', '{"to": "done", "from": "in_progress", "step": "landed", "checks": [{"name": "test", "passed": true}], "commit": {"base": "ca00000000000000000000000000000000000001", "head": "ca00000000000000000000000000000000000001", "branch": "landed"}, "attempt": 1, "revision": 7, "result_ref": "landed@ca00000000000000000000000000000000000001"}', '2027-01-02 08:01:10.765169+00');
INSERT INTO public.journal VALUES (39, 7, NULL, 'done', 'system', 'baton', '', '', '', '', '{"revision": 7}', '2027-01-02 08:01:10.765169+00');
INSERT INTO public.journal VALUES (40, 8, NULL, 'create', 'agent', 'manager', 'key:1', 'manager', '', '', '{}', '2027-01-02 08:01:10.766229+00');
INSERT INTO public.journal VALUES (41, 8, NULL, 'ready', 'agent', 'manager', 'key:1', 'manager', '', '', '{}', '2027-01-02 08:01:10.766229+00');
INSERT INTO public.journal VALUES (42, 8, 11, 'open', 'system', 'baton', '', '', '', '', '{"to": "ready", "from": "pending", "attempt": 1}', '2027-01-02 08:01:10.766229+00');
INSERT INTO public.journal VALUES (43, 8, 11, 'cancel', 'agent', 'manager', 'key:1', 'manager', '', '', '{"to": "cancelled", "from": "ready", "attempt": 1, "revision": 2}', '2027-01-02 08:01:10.767954+00');
INSERT INTO public.journal VALUES (44, 8, NULL, 'cancel', 'agent', 'manager', 'key:1', 'manager', '', '', '{"revision": 2}', '2027-01-02 08:01:10.767954+00');
INSERT INTO public.journal VALUES (45, 9, NULL, 'create', 'agent', 'manager', 'key:1', 'manager', '', '', '{}', '2027-01-02 08:01:10.769015+00');
INSERT INTO public.journal VALUES (46, 9, NULL, 'ready', 'agent', 'manager', 'key:1', 'manager', '', '', '{}', '2027-01-02 08:01:10.769015+00');
INSERT INTO public.journal VALUES (47, 9, 12, 'open', 'system', 'baton', '', '', '', '', '{"to": "ready", "from": "pending", "attempt": 1}', '2027-01-02 08:01:10.769015+00');
INSERT INTO public.journal VALUES (48, 9, 12, 'claim', 'agent', 'worker', 'key:2', 'worker', '', '', '{"to": "in_progress", "from": "ready", "attempt": 1, "revision": 2}', '2027-01-02 08:01:10.770466+00');
INSERT INTO public.journal VALUES (49, 9, 12, 'report', 'agent', 'worker', 'key:2', 'worker', '', 'Done.', '{"to": "review", "from": "in_progress", "commit": {"base": "ba5e000000000000000000000000000000000000", "head": "a000000000000000000000000000000000000001", "start": "ba5e000000000000000000000000000000000000", "branch": "task"}, "attempt": 1, "revision": 3, "result_ref": "task@a000000000000000000000000000000000000001"}', '2027-01-02 08:01:10.771282+00');
INSERT INTO public.journal VALUES (50, 9, 12, 'accept', 'agent', 'reviewer', 'key:3', 'reviewer', '', '', '{"to": "done", "from": "review", "judge": "key:3", "attempt": 1, "revision": 4, "result_ref": "task@a000000000000000000000000000000000000001"}', '2027-01-02 08:01:10.772533+00');
INSERT INTO public.journal VALUES (51, 9, 13, 'open', 'system', 'baton', '', '', '', '', '{"to": "ready", "from": "pending", "attempt": 1, "revision": 4}', '2027-01-02 08:01:10.772533+00');
INSERT INTO public.journal VALUES (52, 9, 13, 'claim', 'agent', 'worker', 'key:2', 'worker', '', '', '{"to": "in_progress", "from": "ready", "attempt": 1, "revision": 5}', '2027-01-02 08:01:10.776158+00');
INSERT INTO public.journal VALUES (53, 9, 13, 'landing', 'agent', 'worker', 'key:2', 'worker', '', 'Commit ca0000000000 passed the checks, and goes onto reverted next.', '{"step": "candidate", "checks": [{"name": "test", "passed": true}], "attempt": 1, "revision": 6}', '2027-01-02 08:01:10.777671+00');
INSERT INTO public.journal VALUES (54, 9, 13, 'landed', 'agent', 'worker', 'key:2', 'worker', '', 'Landed on reverted as ca0000000000.', '{"to": "done", "from": "in_progress", "step": "landed", "checks": [{"name": "test", "passed": true}], "commit": {"base": "ca00000000000000000000000000000000000001", "head": "ca00000000000000000000000000000000000001", "branch": "reverted"}, "attempt": 1, "revision": 7, "result_ref": "reverted@ca00000000000000000000000000000000000001"}', '2027-01-02 08:01:10.778513+00');
INSERT INTO public.journal VALUES (55, 9, NULL, 'done', 'system', 'baton', '', '', '', '', '{"revision": 7}', '2027-01-02 08:01:10.778513+00');
INSERT INTO public.journal VALUES (56, 10, NULL, 'create', 'person', 'owner', 'sign_in:1', 'owner', 'panel', '', '{}', '2027-01-02 08:01:10.779561+00');
INSERT INTO public.journal VALUES (57, 10, NULL, 'ready', 'person', 'owner', 'sign_in:1', 'owner', 'panel', '', '{}', '2027-01-02 08:01:10.779561+00');
INSERT INTO public.journal VALUES (58, 10, 14, 'open', 'system', 'baton', '', '', '', '', '{"to": "ready", "from": "pending", "attempt": 1}', '2027-01-02 08:01:10.779561+00');
INSERT INTO public.journal VALUES (59, 9, NULL, 'revert', 'person', 'owner', 'sign_in:1', 'owner', 'panel', 'landing#4 takes this task off its base.

Too slow.', '{"task": "landing#4", "revision": 8}', '2027-01-02 08:01:10.779561+00');
INSERT INTO public.journal VALUES (60, 10, 14, 'claim', 'agent', 'worker', 'key:2', 'worker', '', '', '{"to": "in_progress", "from": "ready", "attempt": 1, "revision": 2}', '2027-01-02 08:01:10.783066+00');
INSERT INTO public.journal VALUES (61, 10, 14, 'landing', 'agent', 'worker', 'key:2', 'worker', '', 'Commit a00000000000 undoes the work of landing#3.', '{"step": "revert", "checks": [{"name": "test", "passed": true}], "attempt": 1, "revision": 3}', '2027-01-02 08:01:10.784575+00');
INSERT INTO public.journal VALUES (62, 10, 14, 'landing', 'agent', 'worker', 'key:2', 'worker', '', 'Commit ca0000000000 passed the checks, and goes onto reverted next.', '{"step": "candidate", "checks": [{"name": "test", "passed": true}], "attempt": 1, "revision": 4}', '2027-01-02 08:01:10.785266+00');
INSERT INTO public.journal VALUES (63, 10, 14, 'landed', 'agent', 'worker', 'key:2', 'worker', '', 'Landed on reverted as ca0000000000.', '{"to": "done", "from": "in_progress", "step": "landed", "checks": [{"name": "test", "passed": true}], "commit": {"base": "ca00000000000000000000000000000000000001", "head": "ca00000000000000000000000000000000000001", "branch": "reverted"}, "attempt": 1, "revision": 5, "result_ref": "reverted@ca00000000000000000000000000000000000001"}', '2027-01-02 08:01:10.786135+00');
INSERT INTO public.journal VALUES (64, 10, NULL, 'done', 'system', 'baton', '', '', '', '', '{"revision": 5}', '2027-01-02 08:01:10.786135+00');
INSERT INTO public.journal VALUES (65, 10, 14, 'reopen', 'person', 'owner', 'sign_in:1', 'owner', 'panel', 'The task was said to have landed as ca0000000000, and lands again.

It is not there.', '{"to": "cancelled", "from": "done", "attempt": 1, "revision": 6}', '2027-01-02 08:01:10.786978+00');
INSERT INTO public.journal VALUES (66, 10, 15, 'open', 'system', 'baton', '', '', '', '', '{"to": "ready", "from": "pending", "attempt": 1, "revision": 6}', '2027-01-02 08:01:10.786978+00');
INSERT INTO public.journal VALUES (67, 10, 15, 'claim', 'agent', 'worker', 'key:2', 'worker', '', '', '{"to": "in_progress", "from": "ready", "attempt": 1, "revision": 7}', '2027-01-02 08:01:10.790048+00');
INSERT INTO public.journal VALUES (68, 10, 15, 'landing', 'agent', 'worker', 'key:2', 'worker', '', 'Commit ca0000000000 passed the checks, and goes onto reverted next.', '{"step": "candidate", "checks": [{"name": "test", "passed": true}], "attempt": 1, "revision": 8}', '2027-01-02 08:01:10.791561+00');
INSERT INTO public.journal VALUES (69, 10, 15, 'landed', 'agent', 'worker', 'key:2', 'worker', '', 'Landed on reverted as ca0000000000.', '{"to": "done", "from": "in_progress", "step": "landed", "checks": [{"name": "test", "passed": true}], "commit": {"base": "ca00000000000000000000000000000000000001", "head": "ca00000000000000000000000000000000000001", "branch": "reverted"}, "attempt": 1, "revision": 9, "result_ref": "reverted@ca00000000000000000000000000000000000001"}', '2027-01-02 08:01:10.792414+00');
INSERT INTO public.journal VALUES (70, 10, NULL, 'done', 'system', 'baton', '', '', '', '', '{"revision": 9}', '2027-01-02 08:01:10.792414+00');
INSERT INTO public.journal VALUES (71, 11, NULL, 'create', 'agent', 'manager', 'key:1', 'manager', '', '', '{}', '2027-01-02 08:01:10.794261+00');
INSERT INTO public.journal VALUES (72, 11, NULL, 'ready', 'agent', 'manager', 'key:1', 'manager', '', '', '{}', '2027-01-02 08:01:10.794261+00');
INSERT INTO public.journal VALUES (73, 11, 16, 'open', 'system', 'baton', '', '', '', '', '{"to": "ready", "from": "pending", "attempt": 1}', '2027-01-02 08:01:10.794261+00');
INSERT INTO public.journal VALUES (74, 11, 16, 'claim', 'agent', 'worker', 'key:2', 'worker', '', '', '{"to": "in_progress", "from": "ready", "attempt": 1, "revision": 2}', '2027-01-02 08:01:10.81254+00');
INSERT INTO public.journal VALUES (75, 11, 16, 'report', 'agent', 'worker', 'key:2', 'worker', '', 'Done.', '{"to": "review", "from": "in_progress", "commit": {"base": "ba5e000000000000000000000000000000000000", "head": "a000000000000000000000000000000000000001", "start": "ba5e000000000000000000000000000000000000", "branch": "task"}, "attempt": 1, "revision": 3, "result_ref": "task@a000000000000000000000000000000000000001"}', '2027-01-02 08:01:10.818972+00');
INSERT INTO public.journal VALUES (76, 11, 16, 'accept', 'agent', 'reviewer', 'key:3', 'reviewer', '', '', '{"to": "done", "from": "review", "judge": "key:3", "attempt": 1, "revision": 4, "result_ref": "task@a000000000000000000000000000000000000001"}', '2027-01-02 08:01:10.820552+00');
INSERT INTO public.journal VALUES (77, 11, 17, 'open', 'system', 'baton', '', '', '', '', '{"to": "ready", "from": "pending", "attempt": 1, "revision": 4}', '2027-01-02 08:01:10.820552+00');
INSERT INTO public.journal VALUES (78, 11, 17, 'claim', 'agent', 'worker', 'key:2', 'worker', '', '', '{"to": "in_progress", "from": "ready", "attempt": 1, "revision": 5}', '2027-01-02 08:01:10.827794+00');
INSERT INTO public.journal VALUES (79, 11, 17, 'landing', 'agent', 'worker', 'key:2', 'worker', '', 'The base fails by itself at ca0000000000 (test). The task keeps its work, and tries again when the base moves, or after a pause.', '{"to": "pending", "from": "in_progress", "step": "base_fails", "wait": "base_fails", "checks": [{"name": "test", "passed": true}], "attempt": 1, "revision": 6}', '2027-01-02 08:01:10.83071+00');
INSERT INTO public.journal VALUES (80, 12, NULL, 'create', 'agent', 'manager', 'key:1', 'manager', '', '', '{}', '2027-01-02 08:01:10.832199+00');
INSERT INTO public.journal VALUES (81, 12, NULL, 'ready', 'agent', 'manager', 'key:1', 'manager', '', '', '{}', '2027-01-02 08:01:10.832199+00');
INSERT INTO public.journal VALUES (82, 12, 18, 'open', 'system', 'baton', '', '', '', '', '{"to": "ready", "from": "pending", "attempt": 1}', '2027-01-02 08:01:10.832199+00');
INSERT INTO public.journal VALUES (83, 12, 18, 'claim', 'agent', 'worker', 'key:2', 'worker', '', '', '{"to": "in_progress", "from": "ready", "attempt": 1, "revision": 2}', '2027-01-02 08:01:10.833919+00');
INSERT INTO public.journal VALUES (84, 12, 18, 'report', 'agent', 'worker', 'key:2', 'worker', '', 'Done.', '{"to": "review", "from": "in_progress", "commit": {"base": "ba5e000000000000000000000000000000000000", "head": "a000000000000000000000000000000000000001", "start": "ba5e000000000000000000000000000000000000", "branch": "task"}, "attempt": 1, "revision": 3, "result_ref": "task@a000000000000000000000000000000000000001"}', '2027-01-02 08:01:10.834845+00');
INSERT INTO public.journal VALUES (85, 12, 18, 'accept', 'agent', 'reviewer', 'key:3', 'reviewer', '', '', '{"to": "done", "from": "review", "judge": "key:3", "attempt": 1, "revision": 4, "result_ref": "task@a000000000000000000000000000000000000001"}', '2027-01-02 08:01:10.836417+00');
INSERT INTO public.journal VALUES (86, 12, 19, 'open', 'system', 'baton', '', '', '', '', '{"to": "ready", "from": "pending", "attempt": 1, "revision": 4}', '2027-01-02 08:01:10.836417+00');
INSERT INTO public.journal VALUES (87, 12, 19, 'claim', 'agent', 'worker', 'key:2', 'worker', '', '', '{"to": "in_progress", "from": "ready", "attempt": 1, "revision": 5}', '2027-01-02 08:01:10.840784+00');
INSERT INTO public.journal VALUES (88, 12, 19, 'landing', 'agent', 'worker', 'key:2', 'worker', '', 'The work conflicts with the base.', '{"step": "repair", "cause": "conflict", "checks": [{"name": "test", "passed": true}], "attempt": 1, "revision": 6}', '2027-01-02 08:01:10.842128+00');
INSERT INTO public.journal VALUES (89, 12, 19, 'report', 'agent', 'worker', 'key:2', 'worker', '', 'Done.', '{"to": "review", "from": "in_progress", "commit": {"base": "ba5e000000000000000000000000000000000000", "head": "a000000000000000000000000000000000000002", "start": "ba5e000000000000000000000000000000000000", "branch": "task"}, "attempt": 1, "revision": 7, "result_ref": "task@a000000000000000000000000000000000000002"}', '2027-01-02 08:01:10.842845+00');
INSERT INTO public.journal VALUES (90, 13, NULL, 'create', 'agent', 'manager', 'key:1', 'manager', '', '', '{}', '2027-01-02 08:01:10.843444+00');
INSERT INTO public.journal VALUES (91, 13, NULL, 'ready', 'agent', 'manager', 'key:1', 'manager', '', '', '{}', '2027-01-02 08:01:10.843444+00');
INSERT INTO public.journal VALUES (92, 13, 20, 'open', 'system', 'baton', '', '', '', '', '{"to": "ready", "from": "pending", "attempt": 1}', '2027-01-02 08:01:10.843444+00');
INSERT INTO public.journal VALUES (93, 13, 20, 'claim', 'agent', 'worker', 'key:2', 'worker', '', '', '{"to": "in_progress", "from": "ready", "attempt": 1, "revision": 2}', '2027-01-02 08:01:10.844437+00');
INSERT INTO public.journal VALUES (94, 13, 20, 'report', 'agent', 'worker', 'key:2', 'worker', '', 'Done.', '{"to": "review", "from": "in_progress", "commit": {"base": "ba5e000000000000000000000000000000000000", "head": "a000000000000000000000000000000000000001", "start": "ba5e000000000000000000000000000000000000", "branch": "task"}, "attempt": 1, "revision": 3, "result_ref": "task@a000000000000000000000000000000000000001"}', '2027-01-02 08:01:10.845036+00');
INSERT INTO public.journal VALUES (95, 13, 20, 'accept', 'agent', 'reviewer', 'key:3', 'reviewer', '', '', '{"to": "done", "from": "review", "judge": "key:3", "attempt": 1, "revision": 4, "result_ref": "task@a000000000000000000000000000000000000001"}', '2027-01-02 08:01:10.846162+00');
INSERT INTO public.journal VALUES (96, 13, 21, 'open', 'system', 'baton', '', '', '', '', '{"to": "ready", "from": "pending", "attempt": 1, "revision": 4}', '2027-01-02 08:01:10.846162+00');
INSERT INTO public.journal VALUES (97, 13, 21, 'claim', 'agent', 'worker', 'key:2', 'worker', '', '', '{"to": "in_progress", "from": "ready", "attempt": 1, "revision": 5}', '2027-01-02 08:01:10.850179+00');
INSERT INTO public.journal VALUES (98, 13, 21, 'landing', 'agent', 'worker', 'key:2', 'worker', '', 'Commit ca0000000000 passed the checks, and goes onto pushing next.', '{"step": "candidate", "checks": [{"name": "test", "passed": true}], "attempt": 1, "revision": 6}', '2027-01-02 08:01:10.851681+00');
INSERT INTO public.journal VALUES (99, 13, 21, 'landing', 'person', 'owner', 'sign_in:1', 'owner', 'panel', 'The task is being pushed to its base, so the cancel waits. It takes effect only if the push has not arrived.', '{"attempt": 1, "revision": 7}', '2027-01-02 08:01:10.852401+00');
INSERT INTO public.journal VALUES (100, 14, NULL, 'create', 'agent', 'manager', 'key:1', 'manager', '', '', '{}', '2027-01-02 08:01:10.868076+00');
INSERT INTO public.journal VALUES (101, 14, NULL, 'ready', 'agent', 'manager', 'key:1', 'manager', '', '', '{}', '2027-01-02 08:01:10.868076+00');
INSERT INTO public.journal VALUES (102, 14, 22, 'open', 'system', 'baton', '', '', '', '', '{"to": "ready", "from": "pending", "attempt": 1}', '2027-01-02 08:01:10.868076+00');
INSERT INTO public.journal VALUES (103, 14, 22, 'claim', 'agent', 'worker', 'key:2', 'worker', '', '', '{"to": "in_progress", "from": "ready", "attempt": 1, "revision": 2}', '2027-01-02 08:01:10.869732+00');
INSERT INTO public.journal VALUES (104, 14, 22, 'report', 'agent', 'worker', 'key:2', 'worker', '', 'Done.', '{"to": "review", "from": "in_progress", "commit": {"base": "ba5e000000000000000000000000000000000000", "head": "a000000000000000000000000000000000000001", "start": "ba5e000000000000000000000000000000000000", "branch": "task"}, "attempt": 1, "revision": 3, "result_ref": "task@a000000000000000000000000000000000000001"}', '2027-01-02 08:01:10.870574+00');
INSERT INTO public.journal VALUES (105, 14, 22, 'accept', 'agent', 'reviewer', 'key:3', 'reviewer', '', '', '{"to": "done", "from": "review", "judge": "key:3", "attempt": 1, "revision": 4, "result_ref": "task@a000000000000000000000000000000000000001"}', '2027-01-02 08:01:10.871673+00');
INSERT INTO public.journal VALUES (106, 14, 23, 'open', 'system', 'baton', '', '', '', '', '{"to": "ready", "from": "pending", "attempt": 1, "revision": 4}', '2027-01-02 08:01:10.871673+00');
INSERT INTO public.journal VALUES (107, 14, 23, 'claim', 'agent', 'worker', 'key:2', 'worker', '', '', '{"to": "in_progress", "from": "ready", "attempt": 1, "revision": 5}', '2027-01-02 08:01:10.874272+00');
INSERT INTO public.journal VALUES (108, 14, 23, 'landing', 'agent', 'worker', 'key:2', 'worker', '', 'Pull request #1 proposes commit ca0000000000.', '{"to": "pending", "from": "in_progress", "step": "proposed", "checks": [{"name": "test", "passed": true}], "attempt": 1, "revision": 6}', '2027-01-02 08:01:10.875479+00');
INSERT INTO public.journal VALUES (109, 15, NULL, 'create', 'agent', 'manager', 'key:1', 'manager', '', '', '{}', '2027-01-02 08:01:10.877084+00');
INSERT INTO public.journal VALUES (110, 15, NULL, 'ready', 'agent', 'manager', 'key:1', 'manager', '', '', '{}', '2027-01-02 08:01:10.877084+00');
INSERT INTO public.journal VALUES (111, 15, 24, 'open', 'system', 'baton', '', '', '', '', '{"to": "ready", "from": "pending", "attempt": 1}', '2027-01-02 08:01:10.877084+00');
INSERT INTO public.journal VALUES (112, 15, 24, 'claim', 'agent', 'worker', 'key:2', 'worker', '', '', '{"to": "in_progress", "from": "ready", "attempt": 1, "revision": 2}', '2027-01-02 08:01:10.878217+00');
INSERT INTO public.journal VALUES (113, 15, 24, 'report', 'agent', 'worker', 'key:2', 'worker', '', 'Done.', '{"to": "review", "from": "in_progress", "commit": {"base": "ba5e000000000000000000000000000000000000", "head": "a000000000000000000000000000000000000001", "start": "ba5e000000000000000000000000000000000000", "branch": "task"}, "attempt": 1, "revision": 3, "result_ref": "task@a000000000000000000000000000000000000001"}', '2027-01-02 08:01:10.878962+00');
INSERT INTO public.journal VALUES (114, 15, 24, 'accept', 'agent', 'reviewer', 'key:3', 'reviewer', '', '', '{"to": "done", "from": "review", "judge": "key:3", "attempt": 1, "revision": 4, "result_ref": "task@a000000000000000000000000000000000000001"}', '2027-01-02 08:01:10.88026+00');
INSERT INTO public.journal VALUES (115, 15, 25, 'open', 'system', 'baton', '', '', '', '', '{"to": "ready", "from": "pending", "attempt": 1, "revision": 4}', '2027-01-02 08:01:10.88026+00');
INSERT INTO public.journal VALUES (116, 15, 25, 'claim', 'agent', 'worker', 'key:2', 'worker', '', '', '{"to": "in_progress", "from": "ready", "attempt": 1, "revision": 5}', '2027-01-02 08:01:10.882887+00');
INSERT INTO public.journal VALUES (117, 15, 25, 'landing', 'agent', 'worker', 'key:2', 'worker', '', 'Pull request #1 proposes commit ca0000000000.', '{"to": "pending", "from": "in_progress", "step": "proposed", "checks": [{"name": "test", "passed": true}], "attempt": 1, "revision": 6}', '2027-01-02 08:01:10.883669+00');
INSERT INTO public.journal VALUES (118, 15, 25, 'cancel', 'agent', 'manager', 'key:1', 'manager', '', '', '{"to": "cancelled", "from": "pending", "attempt": 1, "revision": 7}', '2027-01-02 08:01:10.884477+00');
INSERT INTO public.journal VALUES (119, 15, NULL, 'cancel', 'agent', 'manager', 'key:1', 'manager', '', '', '{"revision": 7}', '2027-01-02 08:01:10.884477+00');
INSERT INTO public.journal VALUES (120, 16, NULL, 'create', 'agent', 'manager', 'key:1', 'manager', '', '', '{}', '2027-01-02 08:01:10.885614+00');
INSERT INTO public.journal VALUES (121, 16, NULL, 'ready', 'agent', 'manager', 'key:1', 'manager', '', '', '{}', '2027-01-02 08:01:10.885614+00');
INSERT INTO public.journal VALUES (122, 16, 26, 'open', 'system', 'baton', '', '', '', '', '{"to": "ready", "from": "pending", "attempt": 1}', '2027-01-02 08:01:10.885614+00');
INSERT INTO public.journal VALUES (123, 16, 26, 'claim', 'agent', 'worker', 'key:2', 'worker', '', '', '{"to": "in_progress", "from": "ready", "attempt": 1, "revision": 2}', '2027-01-02 08:01:10.888007+00');
INSERT INTO public.journal VALUES (124, 16, 26, 'report', 'agent', 'worker', 'key:2', 'worker', '', 'Done.', '{"to": "review", "from": "in_progress", "commit": {"base": "ba5e000000000000000000000000000000000000", "head": "a000000000000000000000000000000000000001", "start": "ba5e000000000000000000000000000000000000", "branch": "task"}, "attempt": 1, "revision": 3, "result_ref": "task@a000000000000000000000000000000000000001"}', '2027-01-02 08:01:10.888684+00');
INSERT INTO public.journal VALUES (125, 16, 26, 'accept', 'agent', 'reviewer', 'key:3', 'reviewer', '', '', '{"to": "done", "from": "review", "judge": "key:3", "attempt": 1, "revision": 4, "result_ref": "task@a000000000000000000000000000000000000001"}', '2027-01-02 08:01:10.889574+00');
INSERT INTO public.journal VALUES (126, 16, 27, 'open', 'system', 'baton', '', '', '', '', '{"to": "ready", "from": "pending", "attempt": 1, "revision": 4}', '2027-01-02 08:01:10.889574+00');
INSERT INTO public.journal VALUES (127, 17, NULL, 'create', 'agent', 'manager', 'key:1', 'manager', '', '', '{}', '2027-01-02 08:01:10.896343+00');
INSERT INTO public.journal VALUES (128, 17, NULL, 'ready', 'agent', 'manager', 'key:1', 'manager', '', '', '{}', '2027-01-02 08:01:10.896343+00');
INSERT INTO public.journal VALUES (129, 17, 28, 'open', 'system', 'baton', '', '', '', '', '{"to": "ready", "from": "pending", "attempt": 1}', '2027-01-02 08:01:10.896343+00');
INSERT INTO public.journal VALUES (130, 17, 28, 'claim', 'agent', 'worker', 'key:2', 'worker', '', '', '{"to": "in_progress", "from": "ready", "attempt": 1, "revision": 2}', '2027-01-02 08:01:10.898956+00');
INSERT INTO public.journal VALUES (131, 17, 28, 'report', 'agent', 'worker', 'key:2', 'worker', '', 'Done.', '{"to": "review", "from": "in_progress", "attempt": 1, "revision": 3}', '2027-01-02 08:01:10.899979+00');
INSERT INTO public.journal VALUES (132, 17, 28, 'rework', 'person', 'owner', 'sign_in:1', 'owner', 'panel', 'In orders/export.go, line 21:

    out.Write(order.Fields())

Check this.

- **Not met**: Errors surface — Line 21', '{"to": "rework", "from": "review", "judge": "person:1", "attempt": 1, "criteria": [{"met": false, "evidence": "Line 21", "criterion": "Errors surface"}], "revision": 4, "line_remarks": [{"code": "out.Write(order.Fields())", "line": 21, "path": "orders/export.go", "text": "Check this."}]}', '2027-01-02 08:01:10.904695+00');
INSERT INTO public.journal VALUES (133, 17, 28, 'claim', 'agent', 'worker', 'key:2', 'worker', '', '', '{"to": "in_progress", "from": "rework", "attempt": 2, "revision": 5}', '2027-01-02 08:01:10.915123+00');
INSERT INTO public.journal VALUES (134, 17, 28, 'report', 'agent', 'worker', 'key:2', 'worker', '', 'Done.', '{"to": "review", "from": "in_progress", "attempt": 2, "revision": 6}', '2027-01-02 08:01:10.916139+00');
INSERT INTO public.journal VALUES (135, 18, NULL, 'create', 'agent', 'manager', 'key:1', 'manager', '', '', '{}', '2027-01-02 08:01:10.933361+00');
INSERT INTO public.journal VALUES (136, 18, NULL, 'ready', 'agent', 'manager', 'key:1', 'manager', '', '', '{}', '2027-01-02 08:01:10.933361+00');
INSERT INTO public.journal VALUES (137, 18, 29, 'open', 'system', 'baton', '', '', '', '', '{"to": "ready", "from": "pending", "attempt": 1}', '2027-01-02 08:01:10.933361+00');
INSERT INTO public.journal VALUES (138, 18, 29, 'claim', 'agent', 'worker', 'key:2', 'worker', '', '', '{"to": "in_progress", "from": "ready", "attempt": 1, "revision": 2}', '2027-01-02 08:01:10.936142+00');
INSERT INTO public.journal VALUES (139, 18, 29, 'report', 'agent', 'worker', 'key:2', 'worker', '', 'Done.', '{"to": "review", "from": "in_progress", "attempt": 1, "revision": 3}', '2027-01-02 08:01:10.936826+00');
INSERT INTO public.journal VALUES (140, 18, 29, 'rework', 'agent', 'reviewer', 'key:3', 'reviewer', '', 'Fix it.', '{"to": "rework", "from": "review", "judge": "key:3", "attempt": 1, "revision": 4}', '2027-01-02 08:01:10.937324+00');
INSERT INTO public.journal VALUES (141, 18, 29, 'block', 'system', 'baton', '', '', '', 'Agents have sent this stage back once. Should it go on, and how? An answer grants the same allowance again.', '{"to": "blocked", "from": "rework", "limit": "send_backs", "attempt": 2, "revision": 4}', '2027-01-02 08:01:10.937324+00');
INSERT INTO public.journal VALUES (142, 19, NULL, 'create', 'agent', 'manager', 'key:1', 'manager', '', '', '{}', '2027-01-02 08:01:10.942332+00');
INSERT INTO public.journal VALUES (143, 19, NULL, 'ready', 'agent', 'manager', 'key:1', 'manager', '', '', '{}', '2027-01-02 08:01:10.942332+00');
INSERT INTO public.journal VALUES (144, 19, 30, 'open', 'system', 'baton', '', '', '', '', '{"to": "ready", "from": "pending", "attempt": 1}', '2027-01-02 08:01:10.942332+00');
INSERT INTO public.journal VALUES (145, 19, 30, 'claim', 'agent', 'worker', 'key:2', 'worker', '', '', '{"to": "in_progress", "from": "ready", "attempt": 1, "revision": 2}', '2027-01-02 08:01:10.943646+00');
INSERT INTO public.journal VALUES (146, 19, 30, 'wait', 'agent', 'worker', 'key:2', 'worker', '', 'The base fails by itself at ba5e00000000 (test). The task keeps its work, and tries again when the base moves, or after a pause.', '{"to": "pending", "from": "in_progress", "wait": "base_fails", "usage": {"seconds": 0, "cost_usd": 0, "input_tokens": 5, "output_tokens": 0, "unknown_costs": 1}, "checks": [{"name": "test", "output": "no database", "passed": false}], "attempt": 1, "revision": 3, "unpriced": "worker"}', '2027-01-02 08:01:10.944897+00');
INSERT INTO public.journal VALUES (147, 20, NULL, 'create', 'agent', 'manager', 'key:1', 'manager', '', '', '{}', '2027-01-02 08:01:10.946063+00');
INSERT INTO public.journal VALUES (148, 20, NULL, 'ready', 'agent', 'manager', 'key:1', 'manager', '', '', '{}', '2027-01-02 08:01:10.946063+00');
INSERT INTO public.journal VALUES (149, 20, 31, 'open', 'system', 'baton', '', '', '', '', '{"to": "ready", "from": "pending", "attempt": 1}', '2027-01-02 08:01:10.946063+00');
INSERT INTO public.journal VALUES (150, 20, 31, 'claim', 'agent', 'worker', 'key:2', 'worker', '', '', '{"to": "in_progress", "from": "ready", "attempt": 1, "revision": 2}', '2027-01-02 08:01:10.947172+00');
INSERT INTO public.journal VALUES (151, 20, 31, 'block', 'agent', 'worker', 'key:2', 'worker', '', 'Which colour?', '{"to": "blocked", "from": "in_progress", "attempt": 1, "options": ["red", "blue"], "revision": 3}', '2027-01-02 08:01:10.947638+00');
INSERT INTO public.journal VALUES (152, 21, NULL, 'create', 'agent', 'manager', 'key:1', 'manager', '', '', '{}', '2027-01-02 08:01:10.948133+00');
INSERT INTO public.journal VALUES (153, 21, NULL, 'ready', 'agent', 'manager', 'key:1', 'manager', '', '', '{}', '2027-01-02 08:01:10.948133+00');
INSERT INTO public.journal VALUES (154, 21, 32, 'open', 'system', 'baton', '', '', '', '', '{"to": "ready", "from": "pending", "attempt": 1}', '2027-01-02 08:01:10.948133+00');
INSERT INTO public.journal VALUES (155, 21, 32, 'claim', 'agent', 'worker', 'key:2', 'worker', '', '', '{"to": "in_progress", "from": "ready", "attempt": 1, "revision": 2}', '2027-01-02 08:01:10.949155+00');
INSERT INTO public.journal VALUES (156, 21, 32, 'report', 'agent', 'worker', 'key:2', 'worker', '', 'Done.', '{"to": "review", "from": "in_progress", "attempt": 1, "revision": 3}', '2027-01-02 08:01:10.949687+00');
INSERT INTO public.journal VALUES (157, 22, NULL, 'create', 'agent', 'manager', 'key:1', 'manager', '', '', '{}', '2027-01-02 08:01:10.950218+00');
INSERT INTO public.journal VALUES (158, 22, NULL, 'ready', 'agent', 'manager', 'key:1', 'manager', '', '', '{}', '2027-01-02 08:01:10.950218+00');
INSERT INTO public.journal VALUES (159, 22, 33, 'open', 'system', 'baton', '', '', '', '', '{"to": "ready", "from": "pending", "attempt": 1}', '2027-01-02 08:01:10.950218+00');
INSERT INTO public.journal VALUES (160, 22, 33, 'claim', 'agent', 'worker', 'key:2', 'worker', '', '', '{"to": "in_progress", "from": "ready", "attempt": 1, "revision": 2}', '2027-01-02 08:01:10.951052+00');
INSERT INTO public.journal VALUES (161, 22, 33, 'report', 'agent', 'worker', 'key:2', 'worker', '', 'Done.', '{"to": "review", "from": "in_progress", "attempt": 1, "revision": 3}', '2027-01-02 08:01:10.951681+00');
INSERT INTO public.journal VALUES (162, 22, 33, 'reserve', 'agent', 'reviewer', 'key:3', 'reviewer', '', '', '{"attempt": 1}', '2027-01-02 08:01:10.952843+00');
INSERT INTO public.journal VALUES (163, 11, 17, 'stall', 'system', 'baton', '', '', '', 'The base branch of landing fails its checks by itself. No task is blamed, and those that wait try again when the base moves, or after a pause.', '{"wait": "base_fails", "attempt": 1}', '2027-01-02 08:01:12.244004+00');
INSERT INTO public.journal VALUES (164, 19, 30, 'stall', 'system', 'baton', '', '', '', 'The base branch of shop fails its checks by itself. No task is blamed, and those that wait try again when the base moves, or after a pause.', '{"wait": "base_fails", "attempt": 1}', '2027-01-02 08:01:12.245782+00');
INSERT INTO public.journal VALUES (165, 23, NULL, 'create', 'agent', 'manager', 'key:1', 'manager', '', '', '{}', '2027-01-02 08:01:14.102016+00');
INSERT INTO public.journal VALUES (166, 23, NULL, 'ready', 'agent', 'manager', 'key:1', 'manager', '', '', '{}', '2027-01-02 08:01:14.102016+00');
INSERT INTO public.journal VALUES (167, 23, 34, 'open', 'system', 'baton', '', '', '', '', '{"to": "ready", "from": "pending", "attempt": 1}', '2027-01-02 08:01:14.102016+00');
INSERT INTO public.journal VALUES (168, 23, 34, 'claim', 'agent', 'worker', 'key:2', 'worker', '', '', '{"to": "in_progress", "from": "ready", "attempt": 1, "revision": 2}', '2027-01-02 08:01:14.103898+00');
INSERT INTO public.journal VALUES (169, 23, 34, 'report', 'agent', 'worker', 'key:2', 'worker', '', 'Done.', '{"to": "review", "from": "in_progress", "attempt": 1, "revision": 3}', '2027-01-02 08:01:14.10493+00');
INSERT INTO public.journal VALUES (170, 24, NULL, 'create', 'agent', 'manager', 'key:1', 'manager', '', '', '{}', '2027-01-02 08:01:14.331709+00');
INSERT INTO public.journal VALUES (171, 24, NULL, 'ready', 'agent', 'manager', 'key:1', 'manager', '', '', '{}', '2027-01-02 08:01:14.331709+00');
INSERT INTO public.journal VALUES (172, 24, 35, 'open', 'system', 'baton', '', '', '', '', '{"to": "ready", "from": "pending", "attempt": 1}', '2027-01-02 08:01:14.331709+00');
INSERT INTO public.journal VALUES (173, 24, 35, 'claim', 'agent', 'worker', 'key:2', 'worker', '', '', '{"to": "in_progress", "from": "ready", "attempt": 1, "revision": 2}', '2027-01-02 08:01:14.333399+00');
INSERT INTO public.journal VALUES (174, 24, 35, 'block', 'agent', 'worker', 'key:2', 'worker', '', 'Go on?', '{"to": "blocked", "from": "in_progress", "attempt": 1, "revision": 3}', '2027-01-02 08:01:14.334445+00');
INSERT INTO public.journal VALUES (175, 24, 35, 'unblock', 'person', 'owner', 'sign_in:1', 'owner', 'panel', 'Yes.', '{"to": "ready", "from": "blocked", "attempt": 1, "revision": 4}', '2027-01-02 08:01:14.335526+00');
INSERT INTO public.journal VALUES (176, 24, 35, 'claim', 'agent', 'worker', 'key:2', 'worker', '', '', '{"to": "in_progress", "from": "ready", "attempt": 1, "revision": 5}', '2027-01-02 08:01:14.3365+00');
INSERT INTO public.journal VALUES (177, 22, 33, 'expire', 'system', 'baton', '', '', '', 'The lease of reviewer ran out.', '{"attempt": 1}', '2027-01-02 08:01:14.340887+00');
INSERT INTO public.journal VALUES (178, 24, 35, 'expire', 'system', 'baton', '', '', '', 'The lease of worker ran out.', '{"to": "ready", "from": "in_progress", "attempt": 1, "revision": 6}', '2027-01-02 08:01:14.341941+00');
INSERT INTO public.journal VALUES (179, 24, 35, 'comment', 'agent', 'worker', 'key:2', 'worker', '', 'Too late.', '{"late": true, "attempt": 1}', '2027-01-02 08:01:14.342885+00');
INSERT INTO public.journal VALUES (180, 24, 35, 'claim', 'agent', 'worker', 'key:2', 'worker', '', '', '{"to": "in_progress", "from": "ready", "attempt": 1, "revision": 7}', '2027-01-02 08:01:14.345294+00');
INSERT INTO public.journal VALUES (181, 24, 35, 'heartbeat', 'agent', 'worker', 'key:2', 'worker', '', 'Halfway.', '{"attempt": 1}', '2027-01-02 08:01:14.357188+00');
INSERT INTO public.journal VALUES (182, 25, NULL, 'create', 'agent', 'manager', 'key:1', 'manager', '', '', '{}', '2027-01-02 08:01:14.358152+00');
INSERT INTO public.journal VALUES (183, 25, NULL, 'ready', 'agent', 'manager', 'key:1', 'manager', '', '', '{}', '2027-01-02 08:01:14.358152+00');
INSERT INTO public.journal VALUES (184, 25, 36, 'open', 'system', 'baton', '', '', '', '', '{"to": "ready", "from": "pending", "attempt": 1}', '2027-01-02 08:01:14.358152+00');
INSERT INTO public.journal VALUES (185, 25, 36, 'claim', 'agent', 'worker', 'key:2', 'worker', '', '', '{"to": "in_progress", "from": "ready", "attempt": 1, "revision": 2}', '2027-01-02 08:01:14.359541+00');
INSERT INTO public.journal VALUES (186, 26, NULL, 'create', 'agent', 'manager', 'key:1', 'manager', '', '', '{}', '2027-01-02 08:01:14.360292+00');
INSERT INTO public.journal VALUES (187, 26, NULL, 'ready', 'agent', 'manager', 'key:1', 'manager', '', '', '{}', '2027-01-02 08:01:14.360292+00');
INSERT INTO public.journal VALUES (188, 26, 38, 'open', 'system', 'baton', '', '', '', '', '{"to": "ready", "from": "pending", "attempt": 1}', '2027-01-02 08:01:14.360292+00');
INSERT INTO public.journal VALUES (189, 26, 38, 'claim', 'agent', 'worker', 'key:2', 'worker', '', '', '{"to": "in_progress", "from": "ready", "attempt": 1, "revision": 2}', '2027-01-02 08:01:14.361536+00');
INSERT INTO public.journal VALUES (190, 26, 38, 'report', 'agent', 'worker', 'key:2', 'worker', '', 'Done.', '{"to": "review", "from": "in_progress", "attempt": 1, "revision": 3}', '2027-01-02 08:01:14.362514+00');
INSERT INTO public.journal VALUES (191, 26, 38, 'accept', 'agent', 'reviewer', 'key:3', 'reviewer', '', '', '{"to": "done", "from": "review", "judge": "key:3", "attempt": 1, "revision": 4}', '2027-01-02 08:01:14.363398+00');
INSERT INTO public.journal VALUES (192, 26, 39, 'open', 'system', 'baton', '', '', '', '', '{"to": "ready", "from": "pending", "attempt": 1, "revision": 4}', '2027-01-02 08:01:14.363398+00');
INSERT INTO public.journal VALUES (193, 26, 39, 'rollback', 'person', 'owner', 'sign_in:1', 'owner', 'panel', '', '{"to": "pending", "from": "ready", "attempt": 1, "revision": 5}', '2027-01-02 08:01:14.364869+00');
INSERT INTO public.journal VALUES (194, 26, 38, 'rollback', 'person', 'owner', 'sign_in:1', 'owner', 'panel', 'Once more.', '{"to": "rework", "from": "done", "attempt": 1, "revision": 5}', '2027-01-02 08:01:14.364869+00');
INSERT INTO public.journal VALUES (195, 27, NULL, 'create', 'agent', 'manager', 'key:1', 'manager', '', '', '{}', '2027-01-02 08:01:14.366071+00');
INSERT INTO public.journal VALUES (196, 27, NULL, 'ready', 'agent', 'manager', 'key:1', 'manager', '', '', '{}', '2027-01-02 08:01:14.366071+00');
INSERT INTO public.journal VALUES (197, 27, 40, 'open', 'system', 'baton', '', '', '', '', '{"to": "ready", "from": "pending", "attempt": 1}', '2027-01-02 08:01:14.366071+00');
INSERT INTO public.journal VALUES (198, 25, 36, 'usage', 'agent', 'worker', 'key:2', 'worker', '', '', '{"model": "large", "usage": {"seconds": 0.001539, "cost_usd": 0.0000185, "input_tokens": 7, "cached_tokens": 9, "output_tokens": 0}, "attempt": 1}', '2027-01-02 08:01:14.38189+00');
INSERT INTO public.journal VALUES (199, 25, 36, 'usage', 'agent', 'worker', 'key:2', 'worker', '', '', '{"model": "unpriced", "usage": {"seconds": 0.0008679999999999998, "cost_usd": 0, "input_tokens": 0, "output_tokens": 3, "unknown_costs": 1}, "attempt": 1, "unpriced": "unpriced", "incomplete": true}', '2027-01-02 08:01:14.384299+00');


INSERT INTO public.keys OVERRIDING SYSTEM VALUE VALUES (1, 'manager', 'baton_655Q', '\xca1a4978e0ef99f1c366c0b146f2ae6b1f9fa42010b45dd64f24b428dad6284a', '{tasks:write}', '{}', '2027-01-02 08:01:09.537954+00', NULL, NULL, NULL);
INSERT INTO public.keys OVERRIDING SYSTEM VALUE VALUES (2, 'worker', 'baton_NUC6', '\x358728da36f60f4cf50377b36fa3c229dcdc41f0191dab21972db235912aee1e', '{tasks:work,tasks:land}', '{}', '2027-01-02 08:01:09.538771+00', NULL, NULL, NULL);
INSERT INTO public.keys OVERRIDING SYSTEM VALUE VALUES (3, 'reviewer', 'baton_7N75', '\x4edbb47352c78c6a0ae9da544d481d11d5739906ba2b0daeb37e7447d4ae77da', '{tasks:review}', '{}', '2027-01-02 08:01:09.539023+00', NULL, NULL, NULL);
INSERT INTO public.keys OVERRIDING SYSTEM VALUE VALUES (4, 'from a form', 'baton_ZSPS', '\x10f3690655727749c1a5e9cbc853fb538d86e2adbb7f094f50808492fca988b6', '{tasks:read}', '{}', '2027-01-02 08:01:10.690468+00', NULL, NULL, NULL);
INSERT INTO public.keys OVERRIDING SYSTEM VALUE VALUES (5, 'limited', 'baton_GOKD', '\xdf8299eed879a1bff0a08e69cbe8824c63a78488ffe81d9cc587b62d41665da8', '{tasks:read}', '{shop}', '2027-01-02 08:01:10.695829+00', '2027-01-03 08:01:10.695829+00', NULL, NULL);
INSERT INTO public.keys OVERRIDING SYSTEM VALUE VALUES (6, 'revoked', 'baton_LRYT', '\x7b1fabcf5abd9b711b049e2c090b809d3c34b78eae83d0e5f57d28d175a39934', '{tasks:work}', '{}', '2027-01-02 08:01:10.697297+00', NULL, '2027-01-02 08:01:10.697762+00', NULL);


INSERT INTO public.notes OVERRIDING SYSTEM VALUE VALUES (2, 2, 'It is old.', '\x0727ce0e98f543ff93271a32a7a200d903998b7b0f968aab01067ea35262e5f5', 'worker', '2027-01-02 08:01:10.734913+00', NULL);
INSERT INTO public.notes OVERRIDING SYSTEM VALUE VALUES (1, 2, 'It is slow.', '\x5a80851d664d630071f932b137b9de4e85e67c0955783fc7ba2bd59d9c2aedd2', 'worker', '2027-01-02 08:01:10.734913+00', 3);


INSERT INTO public.notice_settings VALUES ('{}', '\x9bf9f4dd74dfd4c33aa6d31335cd0452d65d8b3b42049a49e15610353857683b7f426b61ebf87dd2a0f197d13865203bf932b04d86608ad877d7ba', 'OUDBZANMJWIS6USASEIISUFN4I', '2027-01-02 08:01:14.52829+00', 'baton_test_bot', '', 'Europe/Berlin', 7, '2027-01-03 06:00:00+00', NULL);


INSERT INTO public.oauth_clients VALUES ('HX3OCNMVHG5LO2ZTYOLKJNMQ7Q', 'An assistant', '{https://assistant.example/callback}', false, '2027-01-02 08:01:10.688889+00');


INSERT INTO public.one_time_links VALUES ('\x6bd3e13abefb11fa23a0fe100410a092bc7c866a945af4bbbac11f3cfcb4acda', 'setup', NULL, '2027-01-03 08:01:09.534193+00', NULL);
INSERT INTO public.one_time_links VALUES ('\x8f58660ac50d6d631f25ccbcedd3ce03e10325c2cda8abe2a3fe2a0dfa8834ab', 'telegram_chat', 1, '2027-01-02 08:16:10.670786+00', 1);


INSERT INTO public.people OVERRIDING SYSTEM VALUE VALUES (1, 'owner@example.com', 'owner', '{tasks.view,tasks.manage,tasks.work,tasks.review,admin}', '$argon2id$v=19$m=8,t=1,p=1$Mk9aWlpYU0xLTDRZU0hNRVNCVDdOSUlSQUg$dg3rk8bdv3c3TjXIlNmjfM8lvSWBztotGv8XxvNLSxg', false, 1, '2027-01-02 08:01:09.539369+00', 1, '{}');
INSERT INTO public.people OVERRIDING SYSTEM VALUE VALUES (2, 'former@example.com', 'former', '{tasks.view}', '$argon2id$v=19$m=8,t=1,p=1$VkJUTEpJUjNJV0k2TlpMT1AzSVZTWEhGSEk$7SIUKF5bo4UnVeJ8edxoLCuXOskmeK/ILoqU7qqvfG4', true, 2, '2027-01-02 08:01:10.694317+00', 2, '{}');
INSERT INTO public.people OVERRIDING SYSTEM VALUE VALUES (3, 'limited@example.com', 'limited', '{tasks.review}', '$argon2id$v=19$m=8,t=1,p=1$SldERzNJVzNUTVlRRUtORVBDSDRYUUdMS1A$eTLzZn8lTVXom1k9ONLyGT3aOU64jrK92oEJFNyBBDc', false, 1, '2027-01-02 08:01:10.696281+00', 2, '{shop}');


INSERT INTO public.project_changes VALUES (1, 1, 'agent', 'manager', 'key:1', 'manager', '', '[{"new": "shop", "old": "", "name": "title"}, {"new": "main", "old": "", "name": "default_branch"}, {"new": "3600", "old": "0", "name": "stale_after_seconds"}, {"new": "3", "old": "0", "name": "max_attempts"}, {"new": "credential", "old": "", "name": "policy.independence"}, {"new": "any", "old": "", "name": "policy.human_review"}, {"new": "none", "old": "", "name": "policy.landing"}, {"new": "16", "old": "0", "name": "policy.landing_batch"}, {"new": "squash", "old": "", "name": "policy.landing_method"}, {"new": "agent", "old": "", "name": "policy.repairs"}, {"new": "on", "old": "", "name": "policy.guard"}]', '2027-01-02 08:01:09.542638+00');
INSERT INTO public.project_changes VALUES (2, 1, 'person', 'owner', 'sign_in:1', 'owner', 'panel', '[{"new": "Älteres 项目", "old": "", "name": "title"}, {"new": "/srv/old", "old": "", "name": "workdir"}, {"new": "main", "old": "", "name": "default_branch"}, {"new": "Be brief.", "old": "", "name": "rules"}, {"new": "2", "old": "0", "name": "max_active"}, {"new": "3600", "old": "0", "name": "stale_after_seconds"}, {"new": "3", "old": "0", "name": "max_attempts"}, {"new": "agent", "old": "", "name": "policy.independence"}, {"new": "direct", "old": "", "name": "policy.human_review"}, {"new": "true", "old": "false", "name": "policy.last_stage_human"}, {"new": "none", "old": "", "name": "policy.landing"}, {"new": "16", "old": "0", "name": "policy.landing_batch"}, {"new": "squash", "old": "", "name": "policy.landing_method"}, {"new": "agent", "old": "", "name": "policy.repairs"}, {"new": "on", "old": "", "name": "policy.guard"}, {"new": "20", "old": "0", "name": "policy.daily_budget_usd"}, {"new": "900000", "old": "0", "name": "policy.daily_budget_tokens"}]', '2027-01-02 08:01:10.698585+00');
INSERT INTO public.project_changes VALUES (2, 2, 'person', 'owner', 'sign_in:1', 'owner', 'panel', '[{"new": "true", "old": "false", "name": "archived"}, {"new": "true", "old": "false", "name": "paused"}]', '2027-01-02 08:01:10.716836+00');
INSERT INTO public.project_changes VALUES (3, 1, 'person', 'owner', 'sign_in:1', 'owner', 'panel', '[{"new": "landing", "old": "", "name": "title"}, {"new": "main", "old": "", "name": "default_branch"}, {"new": "3600", "old": "0", "name": "stale_after_seconds"}, {"new": "3", "old": "0", "name": "max_attempts"}, {"new": "credential", "old": "", "name": "policy.independence"}, {"new": "any", "old": "", "name": "policy.human_review"}, {"new": "merge", "old": "", "name": "policy.landing"}, {"new": "16", "old": "0", "name": "policy.landing_batch"}, {"new": "merge_commit", "old": "", "name": "policy.landing_method"}, {"new": "test", "old": "", "name": "policy.landing_checks"}, {"new": "person", "old": "", "name": "policy.repairs"}, {"new": "on", "old": "", "name": "policy.guard"}]', '2027-01-02 08:01:10.753118+00');
INSERT INTO public.project_changes VALUES (3, 2, 'person', 'owner', 'sign_in:1', 'owner', 'panel', '[{"new": "pull_request", "old": "merge", "name": "policy.landing"}]', '2027-01-02 08:01:10.852997+00');
INSERT INTO public.project_changes VALUES (1, 2, 'person', 'owner', 'sign_in:1', 'owner', 'panel', '[{"new": "1", "old": "3", "name": "max_attempts"}]', '2027-01-02 08:01:10.917535+00');
INSERT INTO public.project_changes VALUES (1, 3, 'person', 'owner', 'sign_in:1', 'owner', 'panel', '[{"new": "3", "old": "1", "name": "max_attempts"}]', '2027-01-02 08:01:10.937902+00');
INSERT INTO public.project_changes VALUES (1, 4, 'person', 'owner', 'sign_in:1', 'owner', 'panel', '[{"new": "included = 0\nlarge = 2 8 0.5", "old": "", "name": "prices"}]', '2027-01-02 08:01:14.367417+00');
INSERT INTO public.project_changes VALUES (1, 5, 'person', 'owner', 'sign_in:1', 'owner', 'panel', '[{"new": "4", "old": "16", "name": "policy.landing_batch"}, {"new": "large", "old": "", "name": "agents.worker.model"}, {"new": "45m", "old": "", "name": "agents.timeout"}, {"new": "0", "old": "", "name": "agents.retries"}]', '2027-01-02 08:01:14.390029+00');


INSERT INTO public.projects OVERRIDING SYSTEM VALUE VALUES (2, 'old', 'Älteres 项目', '/srv/old', '', 'main', 'Be brief.', true, true, 2, 0, 3600, 3, 'agent', 'direct', true, '2027-01-02 08:01:10.698585+00', 2, 'none', 'squash', '{}', 'agent', 20, 900000, '2027-01-02 08:01:10.698585+00', NULL, false, 'on', '{}', '{}', NULL, '{}', false, 16);
INSERT INTO public.projects OVERRIDING SYSTEM VALUE VALUES (3, 'landing', 'landing', '', '', 'main', '', false, false, 0, 0, 3600, 3, 'credential', 'any', false, '2027-01-02 08:01:10.753118+00', 2, 'pull_request', 'merge_commit', '{test}', 'person', 0, 0, '2027-01-02 08:01:10.753118+00', NULL, false, 'on', '{}', '{}', NULL, '{}', false, 16);
INSERT INTO public.projects OVERRIDING SYSTEM VALUE VALUES (1, 'shop', 'shop', '', '', 'main', '', false, false, 0, 0, 3600, 3, 'credential', 'any', false, '2027-01-02 08:01:09.542638+00', 5, 'none', 'squash', '{}', 'agent', 0, 0, '2027-01-02 08:01:14.367417+00', NULL, false, 'on', '{}', '{"large": {"input": 2, "cached": 0.5, "output": 8}, "included": {"input": 0, "output": 0}}', NULL, '{"worker": {"model": "large"}, "retries": 0, "timeout": "45m"}', false, 4);


INSERT INTO public.refresh_tokens VALUES ('\xa9f3805d04a6e687281fad8d6e58bef2479b7ab93e325f2a752d7c222899698f', 1, NULL, '2027-02-01 08:01:10.685359+00');


INSERT INTO public.requests VALUES ('telegram', 'update', '4242:1', '\x68616e646c6564', false, '2027-01-02 08:01:10.659327+00');
INSERT INTO public.requests VALUES ('key:1', 'create', 'first', '\x7b226964223a312c226e756d626572223a312c22726566223a226f6c642331222c2270726f6a656374223a226f6c64222c227469746c65223a2241206472616674222c227072696f72697479223a226e6f726d616c222c22737461747573223a226472616674222c2277616974696e675f666f725f706572736f6e223a66616c73652c22637265617465645f6174223a22323032372d30312d30325430383a30313a31302e3730343139345a222c22757064617465645f6174223a22323032372d30312d30325430383a30313a31302e3730343139345a222c2273706563223a22222c22616363657074616e6365223a22222c226272616e6368223a22222c22646570656e64735f6f6e223a5b5d2c226275646765745f746f6b656e73223a302c226275646765745f757364223a322e352c2265787465726e616c5f726566223a2268747470733a2f2f6578616d706c652e636f6d2f6973737565732f31222c2270726f66696c65223a226368656170222c227265766965775f70726f66696c65223a227374726f6e67222c227573616765223a7b22696e7075745f746f6b656e73223a302c226f75747075745f746f6b656e73223a302c22636f73745f757364223a302c227365636f6e6473223a307d2c2276657273696f6e223a312c227265766973696f6e223a312c22737461676573223a5b7b226964223a312c22706f736974696f6e223a312c226b696e64223a22776f726b222c227469746c65223a2267617465222c226272696566223a22222c22616363657074616e6365223a22222c227265766965775f6d6f6465223a2268756d616e222c22636865636b73223a5b5d2c22737461747573223a2270656e64696e67222c2261737369676e6565223a22222c22617474656d7074223a312c227265706f7274223a22222c22726573756c745f726566223a22222c22757064617465645f6174223a22323032372d30312d30325430383a30313a31302e3730343139345a227d5d7d', false, '2027-01-02 08:01:10.702704+00');


INSERT INTO public.river_job VALUES (3, 'completed', 1, 32767, '2027-01-02 08:01:10.889971+00', '2027-01-02 08:01:10.750769+00', '2027-01-02 08:01:10.922449+00', '2027-01-02 08:01:10.750769+00', 1, '{"notice": {"wait": "dependency_cancelled", "event": "stale", "moment": 1798876870752324, "task_id": 6}, "destination": 1}', '{vm_2027_01_02T08_01_09_537519}', NULL, 'deliver', '{}', 'default', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (4, 'completed', 1, 32767, '2027-01-02 08:01:10.889971+00', '2027-01-02 08:01:10.765031+00', '2027-01-02 08:01:10.89535+00', '2027-01-02 08:01:10.765031+00', 1, '{"notice": {"event": "done", "moment": 1798876870765169, "task_id": 7}, "destination": 1}', '{vm_2027_01_02T08_01_09_537519}', NULL, 'deliver', '{}', 'default', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (5, 'completed', 1, 32767, '2027-01-02 08:01:10.889971+00', '2027-01-02 08:01:10.778391+00', '2027-01-02 08:01:10.903051+00', '2027-01-02 08:01:10.778391+00', 1, '{"notice": {"event": "done", "moment": 1798876870778513, "task_id": 9}, "destination": 1}', '{vm_2027_01_02T08_01_09_537519}', NULL, 'deliver', '{}', 'default', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (10, 'completed', 1, 32767, '2027-01-02 08:01:11.141017+00', '2027-01-02 08:01:10.899854+00', '2027-01-02 08:01:11.14404+00', '2027-01-02 08:01:10.899854+00', 1, '{"notice": {"wait": "review", "event": "review", "moment": 1798876870899979, "task_id": 17}, "destination": 1}', '{vm_2027_01_02T08_01_09_537519}', NULL, 'deliver', '{}', 'default', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (11, 'completed', 1, 32767, '2027-01-02 08:01:11.141017+00', '2027-01-02 08:01:10.915998+00', '2027-01-02 08:01:11.146014+00', '2027-01-02 08:01:10.915998+00', 1, '{"notice": {"wait": "review", "event": "review", "moment": 1798876870916139, "task_id": 17}, "destination": 1}', '{vm_2027_01_02T08_01_09_537519}', NULL, 'deliver', '{}', 'default', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (13, 'completed', 1, 32767, '2027-01-02 08:01:11.141017+00', '2027-01-02 08:01:10.947551+00', '2027-01-02 08:01:11.145373+00', '2027-01-02 08:01:10.947551+00', 1, '{"notice": {"wait": "question", "event": "question", "moment": 1798876870947638, "task_id": 20}, "destination": 1}', '{vm_2027_01_02T08_01_09_537519}', NULL, 'deliver', '{}', 'default', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (14, 'completed', 1, 32767, '2027-01-02 08:01:11.141017+00', '2027-01-02 08:01:10.94955+00', '2027-01-02 08:01:11.145647+00', '2027-01-02 08:01:10.94955+00', 1, '{"notice": {"wait": "review", "event": "review", "moment": 1798876870949687, "task_id": 21}, "destination": 1}', '{vm_2027_01_02T08_01_09_537519}', NULL, 'deliver', '{}', 'default', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (1, 'completed', 1, 32767, '2027-01-02 08:01:12.757995+00', '2027-01-02 08:01:10.736512+00', '2027-01-02 08:01:12.761198+00', '2027-01-02 08:01:12.611029+00', 1, '{"notice": {"event": "done", "moment": 1798876870736625, "task_id": 2}, "destination": 1}', '{vm_2027_01_02T08_01_09_537519,vm_2027_01_02T08_01_09_537519}', NULL, 'deliver', '{"snoozes": 1}', 'default', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (12, 'completed', 1, 32767, '2027-01-02 08:01:12.757995+00', '2027-01-02 08:01:10.937233+00', '2027-01-02 08:01:12.762131+00', '2027-01-02 08:01:12.638839+00', 1, '{"notice": {"wait": "question", "event": "question", "moment": 1798876870937324, "task_id": 18}, "destination": 1}', '{vm_2027_01_02T08_01_09_537519,vm_2027_01_02T08_01_09_537519}', NULL, 'deliver', '{"snoozes": 1}', 'default', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (2, 'completed', 1, 32767, '2027-01-02 08:01:13.01311+00', '2027-01-02 08:01:10.745666+00', '2027-01-02 08:01:13.016049+00', '2027-01-02 08:01:12.860163+00', 1, '{"notice": {"event": "done", "moment": 1798876870745785, "task_id": 4}, "destination": 1}', '{vm_2027_01_02T08_01_09_537519,vm_2027_01_02T08_01_09_537519}', NULL, 'deliver', '{"snoozes": 1}', 'default', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (6, 'completed', 1, 32767, '2027-01-02 08:01:10.889971+00', '2027-01-02 08:01:10.786006+00', '2027-01-02 08:01:10.899191+00', '2027-01-02 08:01:10.786006+00', 1, '{"notice": {"event": "done", "moment": 1798876870786135, "task_id": 10}, "destination": 1}', '{vm_2027_01_02T08_01_09_537519}', NULL, 'deliver', '{}', 'default', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (15, 'completed', 1, 1, '2027-01-02 08:01:12.218682+00', '2027-01-02 08:01:12.189528+00', '2027-01-02 08:01:12.255246+00', '2027-01-02 08:01:12.18922+00', 1, '{}', '{vm_2027_01_02T08_01_09_537519}', NULL, 'sweep', '{"periodic": true}', 'default', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (16, 'completed', 1, 32767, '2027-01-02 08:01:12.489431+00', '2027-01-02 08:01:12.225039+00', '2027-01-02 08:01:12.499735+00', '2027-01-02 08:01:12.225039+00', 1, '{"notice": {"wait": "base_fails", "event": "stale", "moment": 1798876870830710, "task_id": 11}, "destination": 1}', '{vm_2027_01_02T08_01_09_537519}', NULL, 'deliver', '{}', 'default', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (17, 'completed', 1, 32767, '2027-01-02 08:01:12.489431+00', '2027-01-02 08:01:12.225039+00', '2027-01-02 08:01:12.4984+00', '2027-01-02 08:01:12.225039+00', 1, '{"notice": {"wait": "base_fails", "event": "stale", "moment": 1798876870944897, "task_id": 19}, "destination": 1}', '{vm_2027_01_02T08_01_09_537519}', NULL, 'deliver', '{}', 'default', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (8, 'completed', 1, 32767, '2027-01-02 08:01:12.757995+00', '2027-01-02 08:01:10.875377+00', '2027-01-02 08:01:12.761334+00', '2027-01-02 08:01:12.550036+00', 1, '{"notice": {"wait": "pull_request", "event": "review", "moment": 1798876870875479, "task_id": 14}, "destination": 1}', '{vm_2027_01_02T08_01_09_537519,vm_2027_01_02T08_01_09_537519}', NULL, 'deliver', '{"snoozes": 1}', 'default', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (9, 'completed', 1, 32767, '2027-01-02 08:01:12.757995+00', '2027-01-02 08:01:10.883556+00', '2027-01-02 08:01:12.760521+00', '2027-01-02 08:01:12.718461+00', 1, '{"notice": {"wait": "pull_request", "event": "review", "moment": 1798876870883669, "task_id": 15}, "destination": 1}', '{vm_2027_01_02T08_01_09_537519,vm_2027_01_02T08_01_09_537519}', NULL, 'deliver', '{"snoozes": 1}', 'default', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (7, 'completed', 1, 32767, '2027-01-02 08:01:14.059622+00', '2027-01-02 08:01:10.792288+00', '2027-01-02 08:01:14.062807+00', '2027-01-02 08:01:13.872208+00', 1, '{"notice": {"event": "done", "moment": 1798876870792414, "task_id": 10}, "destination": 1}', '{vm_2027_01_02T08_01_09_537519,vm_2027_01_02T08_01_09_537519,vm_2027_01_02T08_01_09_537519}', NULL, 'deliver', '{"snoozes": 2}', 'default', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (19, 'available', 0, 32767, NULL, '2027-01-02 08:01:14.334319+00', NULL, '2027-01-02 08:01:14.334319+00', 1, '{"notice": {"wait": "question", "event": "question", "moment": 1798876874334445, "task_id": 24}, "destination": 1}', NULL, NULL, 'deliver', '{}', 'default', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (18, 'available', 1, 32767, '2027-01-02 08:01:14.324411+00', '2027-01-02 08:01:14.104718+00', NULL, '2027-01-02 08:01:15.327937+00', 1, '{"notice": {"wait": "review", "event": "review", "moment": 1798876874104930, "task_id": 23}, "destination": 1}', '{vm_2027_01_02T08_01_09_537519}', '{"{\"at\": \"2027-01-02T08:01:14.325046018Z\", \"error\": \"502 Bad Gateway, with a body that is not the Bot API''s\", \"trace\": \"\", \"attempt\": 1}"}', 'deliver', '{}', 'default', '{}', NULL, NULL);


INSERT INTO public.river_migration VALUES ('main', 1, '2027-01-02 08:01:09.417437+00');
INSERT INTO public.river_migration VALUES ('main', 2, '2027-01-02 08:01:09.419464+00');
INSERT INTO public.river_migration VALUES ('main', 3, '2027-01-02 08:01:09.423715+00');
INSERT INTO public.river_migration VALUES ('main', 4, '2027-01-02 08:01:09.424436+00');
INSERT INTO public.river_migration VALUES ('main', 5, '2027-01-02 08:01:09.426118+00');
INSERT INTO public.river_migration VALUES ('main', 6, '2027-01-02 08:01:09.429418+00');
INSERT INTO public.river_migration VALUES ('main', 7, '2027-01-02 08:01:09.430376+00');
INSERT INTO public.river_migration VALUES ('main', 8, '2027-01-02 08:01:09.432405+00');


INSERT INTO public.river_queue VALUES ('default', '2027-01-02 08:01:09.553817+00', '{}', NULL, '2027-01-02 08:01:09.553817+00');


INSERT INTO public.run_chunks VALUES (1, 1, 70, '[{"seq": 1, "kind": "tool", "text": "$ make", "time": "2027-01-02T08:01:14.351168Z"}]');
INSERT INTO public.run_chunks VALUES (2, 3, 208, '[{"seq": 1, "kind": "message", "text": "大", "time": "2027-01-02T08:01:14.35489Z"}, {"seq": 2, "kind": "edit", "text": "update a.go", "time": "2027-01-02T08:01:14.35489Z"}, {"seq": 3, "kind": "output", "text": "ok", "time": "2027-01-02T08:01:14.35489Z"}]');


INSERT INTO public.run_prompts VALUES (1, '');
INSERT INTO public.run_prompts VALUES (2, 'Größe?');
INSERT INTO public.run_prompts VALUES (3, '');
INSERT INTO public.run_prompts VALUES (4, '');


INSERT INTO public.runner_roles VALUES ('key:2', 'attic', 'worker', 1, '{}', 'worker', 'worker', '{"backend": "codex", "unreachable": [{"reason": "the workdir is not on the runner''s machine", "project": "old"}]}', '2027-01-02 08:01:14.355687+00', '{"settings": {"caps": {}, "land": false, "push": false, "limits": {}, "sandbox": "", "parallel": 0}, "diagnosis": {}}', '[{"kind": "doctor"}]');


INSERT INTO public.runs VALUES (1, 24, 35, 1, 'check', 'unit', '', '', '', '', false, 'key:2', 'TGNXOKKZ6PTF3VXRKY7LGZIJR7', NULL, 'failed', 2, '', '{"seconds": 1.5, "cost_usd": 0, "input_tokens": 0, "output_tokens": 0}', 1, 1, 70, '2027-01-02 08:01:14.346924+00', '2027-01-02 08:01:14.352479+00');
INSERT INTO public.runs VALUES (2, 24, 35, 1, 'worker', '', 'codex', '', '', 'attic', false, 'key:2', 'TGNXOKKZ6PTF3VXRKY7LGZIJR7', NULL, 'running', NULL, '', '{}', 1, 3, 216, '2027-01-02 08:01:14.353446+00', '2027-01-02 08:01:14.35489+00');
INSERT INTO public.runs VALUES (3, 25, 36, 1, 'worker', '', '', '', 'large', '', false, 'key:2', 'R3OP6VE7FUGS4J7VEZYLGDQA4A', NULL, 'succeeded', NULL, '', '{"seconds": 0.001539, "cost_usd": 0.0000185, "input_tokens": 7, "cached_tokens": 9, "output_tokens": 0}', 0, 0, 0, '2027-01-02 08:01:14.379789+00', '2027-01-02 08:01:14.381328+00');
INSERT INTO public.runs VALUES (4, 25, 36, 1, 'worker', '', '', '', 'unpriced', '', false, 'key:2', 'R3OP6VE7FUGS4J7VEZYLGDQA4A', NULL, 'stopped', NULL, '', '{"seconds": 0.000868, "cost_usd": 0, "input_tokens": 0, "output_tokens": 3, "unknown_costs": 1}', 0, 0, 0, '2027-01-02 08:01:14.383163+00', '2027-01-02 08:01:14.384031+00');


INSERT INTO public.sent_messages VALUES ('telegram:4242:-100123:6', 20, 1, '{"url": "http://127.0.0.1:36319/tasks/20", "task": {"id": 20, "ref": "shop#9", "title": "A task", "project": "shop", "revision": 3}, "stage": {"id": 31, "of": 1, "title": "only", "attempt": 1, "position": 1, "question": 1}, "notice": {"wait": "question", "event": "question", "moment": 1798876870947638, "task_id": 20}, "excerpt": "Which colour?", "options": ["red", "blue"], "headline": "Answer needed: a question blocks the work"}', 0, NULL);
INSERT INTO public.sent_messages VALUES ('telegram:4242:-100123:7', 21, 1, '{"url": "http://127.0.0.1:36319/tasks/21", "task": {"id": 21, "ref": "shop#10", "title": "A task", "project": "shop", "revision": 3}, "stage": {"id": 32, "of": 1, "title": "gate", "attempt": 1, "position": 1}, "notice": {"wait": "review", "event": "review", "moment": 1798876870949687, "task_id": 21}, "excerpt": "Done.", "headline": "Review needed"}', 0, NULL);
INSERT INTO public.sent_messages VALUES ('telegram:4242:-100123:8', 17, 1, '{"url": "http://127.0.0.1:36319/tasks/17", "task": {"id": 17, "ref": "shop#6", "title": "A task", "project": "shop", "revision": 6}, "stage": {"id": 28, "of": 1, "title": "gate", "attempt": 2, "position": 1}, "notice": {"wait": "review", "event": "review", "moment": 1798876870916139, "task_id": 17}, "excerpt": "Done.", "headline": "Review needed"}', 0, NULL);
INSERT INTO public.sent_messages VALUES ('telegram:4242:-100123:13', 18, 1, '{"url": "http://127.0.0.1:36319/tasks/18", "task": {"id": 18, "ref": "shop#7", "title": "A task", "project": "shop", "revision": 4}, "stage": {"id": 29, "of": 1, "title": "only", "attempt": 2, "position": 1, "question": 1}, "notice": {"wait": "question", "event": "question", "moment": 1798876870937324, "task_id": 18}, "excerpt": "Agents have sent this stage back once. Should it go on, and how? An answer grants the same allowance again.", "headline": "Answer needed: a question blocks the work"}', 0, NULL);


INSERT INTO public.sign_in_tries VALUES ('\xe788ea2014693dcdb86767aceb3860a432fc626c6477a6c53016aff40726842b', 1, '2027-01-02 08:16:10.691644+00');


INSERT INTO public.sign_ins OVERRIDING SYSTEM VALUE VALUES (1, 1, 1, '\x5d100e44c0147e91769180573dd4e725ba0d87e8821d8b3b379f11cae2177032', 'Go-http-client/1.1', '2027-01-02 08:01:09.541285+00', '2027-02-01 08:01:09.541285+00');


INSERT INTO public.signing_key VALUES ('\xb9473ed283cc57a5aa2cc1700c5fad1079b26cb7887d19d731826f8b044d2308');


INSERT INTO public.stages VALUES (1, 1, 1, 'gate', '', '', 'human', '{}', 'pending', '', 1, '', '', 0, '', '', NULL, '', false, NULL, '{}', NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-02 08:01:10.704194+00', NULL, '', 'work', NULL, NULL, NULL, false, NULL, false, '', '', NULL, '', false, '{}', '', false);
INSERT INTO public.stages VALUES (3, 2, 2, 'skipped', '', '', 'auto', '{}', 'cancelled', '', 1, '', '', 0, '', '', NULL, '', false, NULL, '{}', NULL, NULL, '{pzN+WKJlHfquFrA7,fch1+vIGhQOkIiMI}', NULL, NULL, '2027-01-02 08:01:10.722314+00', '2027-01-02 08:01:10.722314+00', NULL, '', 'work', NULL, NULL, NULL, false, NULL, false, '', '', NULL, '', false, '{}', '', false);
INSERT INTO public.stages VALUES (2, 2, 1, 'build', '', '', 'auto', '{unit}', 'done', 'worker', 1, '', 'Built.', 1, 'abc123', '+new', '[{"name": "unit", "output": "ok", "passed": true}]', '', false, NULL, '{}', '{key:2,key:2/worker}', '{key:2,key:2/worker}', '{rVlAou+gL+jOO6dH,k3AGvsSXGH+DRLcK,/iriGO7FR3Ly8iuE}', '2027-01-02 08:01:10.730403+00', '2027-01-02 08:01:10.734913+00', '2027-01-02 08:01:10.736625+00', '2027-01-02 08:01:10.736625+00', NULL, '', 'work', NULL, NULL, NULL, false, NULL, false, '', '', NULL, '', false, '{"pinned_at": 1}', 'Build it', false);
INSERT INTO public.stages VALUES (4, 3, 1, 'It is slow.', '', '', 'auto', '{unit}', 'pending', '', 1, '', '', 0, '', '', NULL, '', false, NULL, '{}', NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-02 08:01:10.740898+00', NULL, '', 'work', NULL, NULL, NULL, false, NULL, false, '', '', NULL, '', false, '{}', '', false);
INSERT INTO public.stages VALUES (5, 4, 1, 'only', '', '', 'auto', '{}', 'done', 'worker', 1, '', '[dry run] Nothing was done.', 1, '', '', NULL, '', false, NULL, '{}', '{key:2,key:2/worker}', '{key:2,key:2/worker}', '{siOpwuPTwWsIHJM/,+lL1hBB3FgcnnKEO,rZLnKZNmLLj4+A69}', '2027-01-02 08:01:10.744154+00', '2027-01-02 08:01:10.744905+00', '2027-01-02 08:01:10.745785+00', '2027-01-02 08:01:10.745785+00', NULL, '', 'work', NULL, NULL, NULL, false, NULL, false, '', '', NULL, '', false, '{"pinned_at": 1}', '', true);
INSERT INTO public.stages VALUES (8, 6, 1, 'only', '', '', 'auto', '{}', 'pending', '', 1, '', '', 0, '', '', NULL, '', false, NULL, '{}', NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-02 08:01:10.748197+00', NULL, '', 'work', NULL, NULL, NULL, false, NULL, false, '', '', NULL, '', false, '{}', '', false);
INSERT INTO public.stages VALUES (6, 5, 1, 'first', '', '', 'auto', '{}', 'cancelled', '', 1, '', '', 0, '', '', NULL, '', false, NULL, '{}', NULL, NULL, NULL, NULL, NULL, '2027-01-02 08:01:10.750907+00', '2027-01-02 08:01:10.750907+00', NULL, '', 'work', NULL, NULL, NULL, false, NULL, false, '', '', NULL, '', false, '{}', '', false);
INSERT INTO public.stages VALUES (7, 5, 2, 'second', '', '', 'auto', '{}', 'cancelled', '', 1, '', '', 0, '', '', NULL, '', false, NULL, '{}', NULL, NULL, NULL, NULL, NULL, '2027-01-02 08:01:10.750907+00', '2027-01-02 08:01:10.750907+00', NULL, '', 'work', NULL, NULL, NULL, false, NULL, false, '', '', NULL, '', false, '{}', '', false);
INSERT INTO public.stages VALUES (9, 7, 1, 'only', '', '', 'auto', '{}', 'done', 'worker', 1, '', 'Done.', 1, 'task@a000000000000000000000000000000000000001', '', NULL, '', false, NULL, '{}', '{key:2,key:2/worker}', '{key:2,key:2/worker}', '{i9EcB+5m0+Ixzrfs,Py0AtBRS41OEoxU2,rZLnKZNmLLj4+A69}', '2027-01-02 08:01:10.756416+00', '2027-01-02 08:01:10.757269+00', '2027-01-02 08:01:10.758731+00', '2027-01-02 08:01:10.758731+00', NULL, '', 'work', '{"base": "ba5e000000000000000000000000000000000000", "head": "a000000000000000000000000000000000000001", "start": "ba5e000000000000000000000000000000000000", "branch": "task"}', NULL, NULL, false, NULL, false, '', '', NULL, '', false, '{"pinned_at": 1}', '', false);
INSERT INTO public.stages VALUES (10, 7, 2, 'Land', '', '', 'auto', '{test}', 'done', 'worker', 1, '', '', 0, 'landed@ca00000000000000000000000000000000000001', '', '[{"name": "test", "passed": true}]', '', false, NULL, '{}', '{key:2,key:2/worker}', NULL, '{8UODu43vooZ6gcnQ,D0lb4Kfm3RXOM3eX}', '2027-01-02 08:01:10.762763+00', NULL, '2027-01-02 08:01:10.765169+00', '2027-01-02 08:01:10.765169+00', NULL, '', 'land', '{"base": "ca00000000000000000000000000000000000001", "head": "ca00000000000000000000000000000000000001", "branch": "landed"}', NULL, NULL, false, '{"mode": "merge", "method": "merge_commit", "approval": "person", "approved": {"base": "ba5e000000000000000000000000000000000000", "head": "a000000000000000000000000000000000000001", "start": "ba5e000000000000000000000000000000000000", "branch": "task"}, "candidates": [{"branch": "landed", "commit": "ca00000000000000000000000000000000000001"}]}', false, '', '', NULL, '', false, '{}', '', false);
INSERT INTO public.stages VALUES (11, 8, 1, 'Also this.', 'Also this.', 'The change that this stage asks for is made, and the rest of the work of landing#1 still holds.', 'auto', '{}', 'cancelled', '', 1, '', '', 0, '', '', NULL, '', false, NULL, '{}', NULL, NULL, NULL, NULL, NULL, '2027-01-02 08:01:10.767954+00', '2027-01-02 08:01:10.767954+00', NULL, '', 'work', NULL, NULL, NULL, false, NULL, false, '', '', NULL, '', false, '{}', '', false);
INSERT INTO public.stages VALUES (12, 9, 1, 'only', '', '', 'auto', '{}', 'done', 'worker', 1, '', 'Done.', 1, 'task@a000000000000000000000000000000000000001', '', NULL, '', false, NULL, '{}', '{key:2,key:2/worker}', '{key:2,key:2/worker}', '{ptI8gqxUrYwJ+saC,oVIW7rOlXelbMPyT,rZLnKZNmLLj4+A69}', '2027-01-02 08:01:10.770466+00', '2027-01-02 08:01:10.771282+00', '2027-01-02 08:01:10.772533+00', '2027-01-02 08:01:10.772533+00', NULL, '', 'work', '{"base": "ba5e000000000000000000000000000000000000", "head": "a000000000000000000000000000000000000001", "start": "ba5e000000000000000000000000000000000000", "branch": "task"}', NULL, NULL, false, NULL, false, '', '', NULL, '', false, '{"pinned_at": 1}', '', false);
INSERT INTO public.stages VALUES (13, 9, 2, 'Land', '', '', 'auto', '{test}', 'done', 'worker', 1, '', '', 0, 'reverted@ca00000000000000000000000000000000000001', '', '[{"name": "test", "passed": true}]', '', false, NULL, '{}', '{key:2,key:2/worker}', NULL, '{AfcxH6xfJEJbANLp,hddojNMyqd9r+f0V}', '2027-01-02 08:01:10.776158+00', NULL, '2027-01-02 08:01:10.778513+00', '2027-01-02 08:01:10.778513+00', NULL, '', 'land', '{"base": "ca00000000000000000000000000000000000001", "head": "ca00000000000000000000000000000000000001", "branch": "reverted"}', NULL, NULL, false, '{"mode": "merge", "method": "merge_commit", "approval": "person", "approved": {"base": "ba5e000000000000000000000000000000000000", "head": "a000000000000000000000000000000000000001", "start": "ba5e000000000000000000000000000000000000", "branch": "task"}, "candidates": [{"branch": "reverted", "commit": "ca00000000000000000000000000000000000001"}]}', false, '', '', NULL, '', false, '{}', '', false);
INSERT INTO public.stages VALUES (15, 10, 2, 'Land', '', '', 'auto', '{test}', 'done', 'worker', 1, '', '', 0, 'reverted@ca00000000000000000000000000000000000001', '', '[{"name": "test", "passed": true}]', '', false, NULL, '{}', '{key:2,key:2/worker}', NULL, '{SuXnue0NPzAiX5DC,eaIwQor7IWBfCsXF,W+3yIeZ47T3qY7kX}', '2027-01-02 08:01:10.790048+00', NULL, '2027-01-02 08:01:10.792414+00', '2027-01-02 08:01:10.792414+00', NULL, '', 'land', '{"base": "ca00000000000000000000000000000000000001", "head": "ca00000000000000000000000000000000000001", "branch": "reverted"}', NULL, NULL, false, '{"mode": "merge", "method": "merge_commit", "revert": {"made": "a000000000000000000000000000000000000002", "task": "landing#3", "work": {"base": "ba5e000000000000000000000000000000000000", "head": "a000000000000000000000000000000000000001", "start": "ba5e000000000000000000000000000000000000", "branch": "task"}, "landed": "ca00000000000000000000000000000000000001"}, "message": "Revert \"A task\"\n\nThis reverts landing#3, which landed as ca00000000000000000000000000000000000001.\n\nToo slow.", "approval": "person", "approved": {"base": "ca00000000000000000000000000000000000001", "head": "a000000000000000000000000000000000000002", "start": "ca00000000000000000000000000000000000001"}, "candidates": [{"branch": "reverted", "commit": "ca00000000000000000000000000000000000001"}], "called_landed": "ca00000000000000000000000000000000000001", "person_accepted": true}', false, '', '', NULL, '', false, '{}', '', false);
INSERT INTO public.stages VALUES (24, 15, 1, 'only', '', '', 'auto', '{}', 'done', 'worker', 1, '', 'Done.', 1, 'task@a000000000000000000000000000000000000001', '', NULL, '', false, NULL, '{}', '{key:2,key:2/worker}', '{key:2,key:2/worker}', '{Gtrkk1l8kNDXqpSO,Ic3uKLbzvPRy1Y3l,rZLnKZNmLLj4+A69}', '2027-01-02 08:01:10.878217+00', '2027-01-02 08:01:10.878962+00', '2027-01-02 08:01:10.88026+00', '2027-01-02 08:01:10.88026+00', NULL, '', 'work', '{"base": "ba5e000000000000000000000000000000000000", "head": "a000000000000000000000000000000000000001", "start": "ba5e000000000000000000000000000000000000", "branch": "task"}', NULL, NULL, false, NULL, false, '', '', NULL, '', false, '{"pinned_at": 1}', '', false);
INSERT INTO public.stages VALUES (14, 10, 1, 'Land', '', '', 'auto', '{test}', 'cancelled', 'worker', 1, '', '', 0, 'reverted@ca00000000000000000000000000000000000001', '', '[{"name": "test", "passed": true}]', '', false, NULL, '{}', '{key:2,key:2/worker}', NULL, '{kSCB6pdB26bvUtti,r6JRQbMgEtXJfWJg,2iht0wSzB18//E73}', '2027-01-02 08:01:10.783066+00', NULL, '2027-01-02 08:01:10.786978+00', '2027-01-02 08:01:10.786978+00', NULL, '', 'land', '{"base": "ca00000000000000000000000000000000000001", "head": "ca00000000000000000000000000000000000001", "branch": "reverted"}', NULL, NULL, false, '{"mode": "merge", "method": "merge_commit", "revert": {"made": "a000000000000000000000000000000000000002", "task": "landing#3", "work": {"base": "ba5e000000000000000000000000000000000000", "head": "a000000000000000000000000000000000000001", "start": "ba5e000000000000000000000000000000000000", "branch": "task"}, "landed": "ca00000000000000000000000000000000000001"}, "message": "Revert \"A task\"\n\nThis reverts landing#3, which landed as ca00000000000000000000000000000000000001.\n\nToo slow.", "settled": true, "approval": "person", "approved": {"base": "ca00000000000000000000000000000000000001", "head": "a000000000000000000000000000000000000002", "start": "ca00000000000000000000000000000000000001"}, "candidates": [{"branch": "reverted", "commit": "ca00000000000000000000000000000000000001"}], "person_accepted": true}', false, '', '', NULL, '', false, '{}', '', false);
INSERT INTO public.stages VALUES (16, 11, 1, 'only', '', '', 'auto', '{}', 'done', 'worker', 1, '', 'Done.', 1, 'task@a000000000000000000000000000000000000001', '', NULL, '', false, NULL, '{}', '{key:2,key:2/worker}', '{key:2,key:2/worker}', '{tHWaRalVfxCS+969,FYOgai+331JsiKoy,rZLnKZNmLLj4+A69}', '2027-01-02 08:01:10.81254+00', '2027-01-02 08:01:10.818972+00', '2027-01-02 08:01:10.820552+00', '2027-01-02 08:01:10.820552+00', NULL, '', 'work', '{"base": "ba5e000000000000000000000000000000000000", "head": "a000000000000000000000000000000000000001", "start": "ba5e000000000000000000000000000000000000", "branch": "task"}', NULL, NULL, false, NULL, false, '', '', NULL, '', false, '{"pinned_at": 1}', '', false);
INSERT INTO public.stages VALUES (17, 11, 2, 'Land', '', '', 'auto', '{test}', 'pending', '', 1, '', '', 0, '', '', NULL, '', false, NULL, '{}', '{key:2,key:2/worker}', NULL, '{6tJiBTw/rZh+SRBw,lWmBKAmlO0+sBssG}', '2027-01-02 08:01:10.827794+00', NULL, NULL, '2027-01-02 08:01:10.83071+00', NULL, '', 'land', NULL, NULL, NULL, false, '{"mode": "merge", "method": "merge_commit", "approval": "person", "approved": {"base": "ba5e000000000000000000000000000000000000", "head": "a000000000000000000000000000000000000001", "start": "ba5e000000000000000000000000000000000000", "branch": "task"}}', true, '', '', '{"since": "2027-01-02T08:01:10.83071Z", "waits": 1, "branch": "failing", "checks": [{"name": "test", "passed": true}], "commit": "ca00000000000000000000000000000000000001", "retry_at": "2027-01-02T08:02:10.83071Z"}', '', false, '{}', '', false);
INSERT INTO public.stages VALUES (18, 12, 1, 'only', '', '', 'auto', '{}', 'done', 'worker', 1, '', 'Done.', 1, 'task@a000000000000000000000000000000000000001', '', NULL, '', false, NULL, '{}', '{key:2,key:2/worker}', '{key:2,key:2/worker}', '{E9OcWOFbBykXKY2v,iBigtrfUW7V1mgtu,rZLnKZNmLLj4+A69}', '2027-01-02 08:01:10.833919+00', '2027-01-02 08:01:10.834845+00', '2027-01-02 08:01:10.836417+00', '2027-01-02 08:01:10.836417+00', NULL, '', 'work', '{"base": "ba5e000000000000000000000000000000000000", "head": "a000000000000000000000000000000000000001", "start": "ba5e000000000000000000000000000000000000", "branch": "task"}', NULL, NULL, false, NULL, false, '', '', NULL, '', false, '{"pinned_at": 1}', '', false);
INSERT INTO public.stages VALUES (20, 13, 1, 'only', '', '', 'auto', '{}', 'done', 'worker', 1, '', 'Done.', 1, 'task@a000000000000000000000000000000000000001', '', NULL, '', false, NULL, '{}', '{key:2,key:2/worker}', '{key:2,key:2/worker}', '{8ljkpjKoHA2DpCh2,4pViKqNn+SkFDLOy,rZLnKZNmLLj4+A69}', '2027-01-02 08:01:10.844437+00', '2027-01-02 08:01:10.845036+00', '2027-01-02 08:01:10.846162+00', '2027-01-02 08:01:10.846162+00', NULL, '', 'work', '{"base": "ba5e000000000000000000000000000000000000", "head": "a000000000000000000000000000000000000001", "start": "ba5e000000000000000000000000000000000000", "branch": "task"}', NULL, NULL, false, NULL, false, '', '', NULL, '', false, '{"pinned_at": 1}', '', false);
INSERT INTO public.stages VALUES (19, 12, 2, 'Land', '', '', 'auto', '{test}', 'review', 'worker', 1, '', 'Done.', 1, 'task@a000000000000000000000000000000000000002', '', NULL, '', false, NULL, '{}', '{key:2,key:2/worker}', '{key:2,key:2/worker}', '{blxMhYok19H2eHt6,szrUXJeDG8anHTAh,YhNtRnqPpbGXA/ki}', '2027-01-02 08:01:10.840784+00', '2027-01-02 08:01:10.842845+00', NULL, '2027-01-02 08:01:10.842845+00', NULL, '', 'land', '{"base": "ba5e000000000000000000000000000000000000", "head": "a000000000000000000000000000000000000002", "start": "ba5e000000000000000000000000000000000000", "branch": "task"}', NULL, NULL, false, '{"mode": "merge", "method": "merge_commit", "repair": {"cause": "conflict"}, "approval": "person", "approved": {"base": "ba5e000000000000000000000000000000000000", "head": "a000000000000000000000000000000000000001", "start": "ba5e000000000000000000000000000000000000", "branch": "task"}, "conflicts": 1, "last_conflict": "ba5e000000000000000000000000000000000000", "repair_reported": true}', false, '', '', NULL, '', false, '{"pinned_at": 1}', '', false);
INSERT INTO public.stages VALUES (21, 13, 2, 'Land', '', '', 'auto', '{test}', 'in_progress', 'worker', 1, '', '', 0, '', '', '[{"name": "test", "passed": true}]', '', false, NULL, '{}', '{key:2,key:2/worker}', NULL, '{ANJt4h/Ik2h1GKaE}', '2027-01-02 08:01:10.850179+00', NULL, NULL, '2027-01-02 08:01:10.850179+00', '2027-01-02 08:01:10.850179+00', '', 'land', NULL, NULL, NULL, false, '{"mode": "merge", "method": "merge_commit", "pushing": true, "approval": "person", "approved": {"base": "ba5e000000000000000000000000000000000000", "head": "a000000000000000000000000000000000000001", "start": "ba5e000000000000000000000000000000000000", "branch": "task"}, "deferred": {"kind": "cancel", "name": "owner", "text": "Too risky.", "channel": "panel", "credential": "sign_in:1", "credential_kind": "sign_in"}, "candidates": [{"branch": "pushing", "commit": "ca00000000000000000000000000000000000001"}]}', false, '', '', NULL, '', false, '{}', '', false);
INSERT INTO public.stages VALUES (22, 14, 1, 'only', '', '', 'auto', '{}', 'done', 'worker', 1, '', 'Done.', 1, 'task@a000000000000000000000000000000000000001', '', NULL, '', false, NULL, '{}', '{key:2,key:2/worker}', '{key:2,key:2/worker}', '{aRQWGdndPn8V0Fo4,j3b1GdnSVrbdUzLH,rZLnKZNmLLj4+A69}', '2027-01-02 08:01:10.869732+00', '2027-01-02 08:01:10.870574+00', '2027-01-02 08:01:10.871673+00', '2027-01-02 08:01:10.871673+00', NULL, '', 'work', '{"base": "ba5e000000000000000000000000000000000000", "head": "a000000000000000000000000000000000000001", "start": "ba5e000000000000000000000000000000000000", "branch": "task"}', NULL, NULL, false, NULL, false, '', '', NULL, '', false, '{"pinned_at": 1}', '', false);
INSERT INTO public.stages VALUES (23, 14, 2, 'Land', '', '', 'auto', '{test}', 'pending', '', 1, '', '', 0, '', '', '[{"name": "test", "passed": true}]', '', false, NULL, '{}', '{key:2,key:2/worker}', NULL, '{gUg+Zq66h+e2oRLs,X5uM/Sw7ERNsU/M6}', '2027-01-02 08:01:10.874272+00', NULL, NULL, '2027-01-02 08:01:10.875479+00', NULL, '', 'land', NULL, NULL, NULL, false, '{"mode": "pull_request", "method": "merge_commit", "approval": "person", "approved": {"base": "ba5e000000000000000000000000000000000000", "head": "a000000000000000000000000000000000000001", "start": "ba5e000000000000000000000000000000000000", "branch": "task"}, "suspended": true, "pull_request": {"url": "", "head": "ca00000000000000000000000000000000000001", "number": 1}}', true, '', '', NULL, '', false, '{}', '', false);
INSERT INTO public.stages VALUES (25, 15, 2, 'Land', '', '', 'auto', '{test}', 'cancelled', '', 1, '', '', 0, '', '', '[{"name": "test", "passed": true}]', '', false, NULL, '{}', '{key:2,key:2/worker}', NULL, '{R+M1DLbYNYoZ+TGr,CZ8A5LzvoiZPqiiM}', '2027-01-02 08:01:10.882887+00', NULL, '2027-01-02 08:01:10.884477+00', '2027-01-02 08:01:10.884477+00', NULL, '', 'land', NULL, NULL, NULL, false, '{"mode": "pull_request", "method": "merge_commit", "approval": "person", "approved": {"base": "ba5e000000000000000000000000000000000000", "head": "a000000000000000000000000000000000000001", "start": "ba5e000000000000000000000000000000000000", "branch": "task"}, "suspended": true, "pull_request": {"url": "", "head": "ca00000000000000000000000000000000000001", "number": 1}}', true, '', '', NULL, '', false, '{}', '', false);
INSERT INTO public.stages VALUES (26, 16, 1, 'only', '', '', 'auto', '{}', 'done', 'worker', 1, '', 'Done.', 1, 'task@a000000000000000000000000000000000000001', '', NULL, '', false, NULL, '{}', '{key:2,key:2/worker}', '{key:2,key:2/worker}', '{eEvKH5OWAfhQfnG1,m6A85HN3qbcuVazW,rZLnKZNmLLj4+A69}', '2027-01-02 08:01:10.888007+00', '2027-01-02 08:01:10.888684+00', '2027-01-02 08:01:10.889574+00', '2027-01-02 08:01:10.889574+00', NULL, '', 'work', '{"base": "ba5e000000000000000000000000000000000000", "head": "a000000000000000000000000000000000000001", "start": "ba5e000000000000000000000000000000000000", "branch": "task"}', NULL, NULL, false, NULL, false, '', '', NULL, '', false, '{"pinned_at": 1}', '', false);
INSERT INTO public.stages VALUES (27, 16, 2, 'Land', '', '', 'auto', '{test}', 'ready', '', 1, '', '', 0, '', '', NULL, '', false, NULL, '{}', NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-02 08:01:10.889574+00', NULL, '', 'land', NULL, NULL, NULL, false, '{"mode": "pull_request", "method": "merge_commit", "approval": "person", "approved": {"base": "ba5e000000000000000000000000000000000000", "head": "a000000000000000000000000000000000000001", "start": "ba5e000000000000000000000000000000000000", "branch": "task"}}', false, '', '', NULL, '', false, '{}', '', false);
INSERT INTO public.stages VALUES (28, 17, 1, 'gate', '', '', 'human', '{}', 'review', 'worker', 2, '', 'Done.', 2, '', 'diff --git a/orders/export.go b/orders/export.go
index 3b18e51..a04c2f7 100644
--- a/orders/export.go
+++ b/orders/export.go
@@ -18,5 +18,7 @@ import (
 func Export(w io.Writer, orders iter.Seq[Order]) error {
+	out := csv.NewWriter(w) // It quotes what needs quoting.
 	for order := range orders {
-		fmt.Fprintln(w, strings.Join(order.Fields(), ","))
+		out.Write(order.Fields())
 	}
-	return nil
+	out.Flush()
+	return out.Error()
', NULL, 'In orders/export.go, line 21:

    out.Write(order.Fields())

Check this.

- **Not met**: Errors surface — Line 21', false, NULL, '{}', '{key:2,key:2/worker}', '{key:2,key:2/worker}', '{wC68wx12EFti4Rf3,OuBA0or8tZOCqzOG,MrYo/oJFK5azUmnc,Snay3e58pxYhaFY2,0dhOlWJnXOHX+8RF}', '2027-01-02 08:01:10.898956+00', '2027-01-02 08:01:10.916139+00', NULL, '2027-01-02 08:01:10.916139+00', NULL, '', 'work', NULL, '[{"path": "orders/export.go", "added": 4, "deleted": 2}]', NULL, false, NULL, false, '', '', NULL, '', false, '{"pinned_at": 2}', '', false);
INSERT INTO public.stages VALUES (29, 18, 1, 'only', '', '', 'auto', '{}', 'blocked', '', 2, '', 'Done.', 1, '', '', NULL, 'Fix it.', true, '[{"limit": "send_backs", "answer": "", "number": 1, "asked_by": "baton", "question": "Agents have sent this stage back once. Should it go on, and how? An answer grants the same allowance again.", "answered_by": ""}]', '{"send_backs": 1}', NULL, '{key:2,key:2/worker}', '{GpnfNBnm48MYRmke,6YYX/WVOxU2C/BHb,VbDM6o7GIKKzY+Sf}', '2027-01-02 08:01:10.936142+00', '2027-01-02 08:01:10.936826+00', NULL, '2027-01-02 08:01:10.937324+00', NULL, '', 'work', NULL, NULL, NULL, false, NULL, false, '', '', NULL, '', false, '{"pinned_at": 2}', '', false);
INSERT INTO public.stages VALUES (30, 19, 1, 'only', '', '', 'auto', '{}', 'pending', '', 1, '', '', 0, '', '', NULL, '', false, NULL, '{}', '{key:2,key:2/worker}', NULL, '{6yov7a9RHBX7TA6s,0AxIdjl8dEDU0+/b}', '2027-01-02 08:01:10.943646+00', NULL, NULL, '2027-01-02 08:01:10.944897+00', NULL, '', 'work', NULL, NULL, NULL, false, NULL, false, '', '', '{"since": "2027-01-02T08:01:10.944897Z", "waits": 1, "branch": "main", "checks": [{"name": "test", "output": "no database", "passed": false}], "commit": "ba5e000000000000000000000000000000000000", "report": "So far.", "retry_at": "2027-01-02T08:02:10.944897Z"}', '', false, '{}', '', false);
INSERT INTO public.stages VALUES (31, 20, 1, 'only', '', '', 'auto', '{}', 'blocked', 'worker', 1, '', '', 0, '', '', NULL, '', false, '[{"answer": "", "number": 1, "options": ["red", "blue"], "asked_by": "worker", "question": "Which colour?", "answered_by": ""}]', '{}', '{key:2,key:2/worker}', NULL, '{Zuy1hRqfFb84E5if,OS/WsAqODf0jnoxy}', '2027-01-02 08:01:10.947172+00', NULL, NULL, '2027-01-02 08:01:10.947638+00', NULL, '', 'work', NULL, NULL, NULL, false, NULL, false, '', '', NULL, '', false, '{}', '', false);
INSERT INTO public.stages VALUES (32, 21, 1, 'gate', '', '', 'human', '{}', 'review', 'worker', 1, '', 'Done.', 1, '', '', NULL, '', false, NULL, '{}', '{key:2,key:2/worker}', '{key:2,key:2/worker}', '{u4RjupyhkX4zEOL6,Dqxh+5YTJJ/tGHPm}', '2027-01-02 08:01:10.949155+00', '2027-01-02 08:01:10.949687+00', NULL, '2027-01-02 08:01:10.949687+00', NULL, '', 'work', NULL, NULL, NULL, false, NULL, false, '', '', NULL, '', false, '{"pinned_at": 1}', '', false);
INSERT INTO public.stages VALUES (34, 23, 1, 'Not yet announced', '', '', 'human', '{}', 'review', 'worker', 1, '', 'Done.', 1, '', '', NULL, '', false, NULL, '{}', '{key:2,key:2/worker}', '{key:2,key:2/worker}', '{JBqOtPGXdD0qK6nK,uNZlxcxci13EWgaL}', '2027-01-02 08:01:14.103898+00', '2027-01-02 08:01:14.10493+00', NULL, '2027-01-02 08:01:14.10493+00', NULL, '', 'work', NULL, NULL, NULL, false, NULL, false, '', '', NULL, '', false, '{"pinned_at": 1}', '', false);
INSERT INTO public.stages VALUES (33, 22, 1, 'only', '', '', 'auto', '{}', 'review', 'worker', 1, '', 'Done.', 1, '', '', NULL, '', false, NULL, '{"failed_reviews": 1}', '{key:2,key:2/worker}', '{key:2,key:2/worker}', '{SOAr4ED1jOQBOniW,ubERytYt688v808G,ABrSXF6KXmq6yL8t}', '2027-01-02 08:01:10.951052+00', '2027-01-02 08:01:10.951681+00', NULL, '2027-01-02 08:01:10.951681+00', NULL, '', 'work', NULL, NULL, NULL, false, NULL, false, '', '', NULL, '', false, '{"pinned_at": 1}', '', false);
INSERT INTO public.stages VALUES (35, 24, 1, 'only', '', '', 'auto', '{}', 'in_progress', 'worker', 1, 'Halfway.', '', 0, '', '', NULL, '', false, '[{"answer": "Yes.", "number": 1, "asked_by": "worker", "question": "Go on?", "answered_by": "owner"}]', '{"expiries": 1}', '{key:2,key:2/worker}', NULL, '{gWVyGfK7IM9AyeNA,6HLBTNjZuCyMWa/s,u8ny1HkraPXhVAW8,0KQGZUjY5Uw7gGmi,nndnR278u7zw26T5,HjH3VHm5IhcLOGo/,vm7HuHBMknUZR82Z}', '2027-01-02 08:01:14.333399+00', NULL, NULL, '2027-01-02 08:01:14.345294+00', '2027-01-02 08:01:14.345294+00', '', 'work', NULL, NULL, NULL, false, NULL, false, '', '', NULL, '', false, '{}', '', false);
INSERT INTO public.stages VALUES (37, 25, 2, 'second', '', '', 'auto', '{}', 'pending', '', 1, '', '', 0, '', '', NULL, '', false, NULL, '{}', NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-02 08:01:14.358152+00', NULL, '', 'work', NULL, NULL, NULL, false, NULL, false, '', '', NULL, '', false, '{}', '', false);
INSERT INTO public.stages VALUES (36, 25, 1, 'first', '', '', 'auto', '{}', 'in_progress', 'worker', 1, '', '', 0, '', '', NULL, '', false, NULL, '{}', '{key:2,key:2/worker}', NULL, '{v2g19K6Qr6mYSH8B}', '2027-01-02 08:01:14.359541+00', NULL, NULL, '2027-01-02 08:01:14.359541+00', '2027-01-02 08:01:14.359541+00', '', 'work', NULL, NULL, NULL, false, NULL, false, '', '', NULL, '', false, '{}', '', false);
INSERT INTO public.stages VALUES (39, 26, 2, 'second', '', '', 'auto', '{}', 'pending', '', 1, '', '', 0, '', '', NULL, '', false, NULL, '{}', NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-02 08:01:14.364869+00', NULL, '', 'work', NULL, NULL, NULL, false, NULL, false, '', '', NULL, '', false, '{}', '', false);
INSERT INTO public.stages VALUES (38, 26, 1, 'first', '', '', 'auto', '{}', 'rework', '', 2, '', 'Done.', 0, '', '', NULL, 'Once more.', true, NULL, '{}', NULL, NULL, '{zOmkqc1YSZej6rSL,TTH5JKS4nwsX+2N/,rZLnKZNmLLj4+A69,eP3vt74k7hEler/W,vAzYcaRZqhephhhJ}', '2027-01-02 08:01:14.361536+00', '2027-01-02 08:01:14.362514+00', NULL, '2027-01-02 08:01:14.364869+00', NULL, 'The task was rolled back to stage 1. This stage''s earlier reports are withdrawn, and its earlier code is gone from the branch, so do not build on either. The reason given:

Once more.', 'work', NULL, NULL, NULL, false, NULL, false, '', '', NULL, '', false, '{}', '', false);
INSERT INTO public.stages VALUES (40, 27, 1, 'only', '', '', 'auto', '{}', 'ready', '', 1, '', '', 0, '', '', NULL, '', false, NULL, '{}', NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-02 08:01:14.366071+00', NULL, '', 'work', NULL, NULL, NULL, false, NULL, false, '', '', NULL, '', false, '{}', '', false);


INSERT INTO public.task_numbers VALUES (2, 1);
INSERT INTO public.task_numbers VALUES (3, 10);
INSERT INTO public.task_numbers VALUES (1, 16);


INSERT INTO public.task_words VALUES (1, 'A draft

gate');
INSERT INTO public.task_words VALUES (2, 'A task
Größe: 大
build
skipped');
INSERT INTO public.task_words VALUES (3, 'It is slow.
It is slow.

Noticed by worker during shop#1.
It is slow.');
INSERT INTO public.task_words VALUES (4, 'A task

only');
INSERT INTO public.task_words VALUES (5, 'A task

first
second');
INSERT INTO public.task_words VALUES (6, 'A task

only');
INSERT INTO public.task_words VALUES (7, 'A task

only');
INSERT INTO public.task_words VALUES (8, 'Follow-up: A task
This is a follow-up to landing#1, which is done. Make only the change that the stage asks for. That task''s spec was:


Also this.');
INSERT INTO public.task_words VALUES (9, 'A task

only');
INSERT INTO public.task_words VALUES (10, 'Revert "A task"
Take the work of landing#3, which landed as commit ca0000000000, off reverted, and keep all that has landed since. The reason:

Too slow.');
INSERT INTO public.task_words VALUES (11, 'A task

only');
INSERT INTO public.task_words VALUES (12, 'A task

only');
INSERT INTO public.task_words VALUES (13, 'A task

only');
INSERT INTO public.task_words VALUES (14, 'A task

only');
INSERT INTO public.task_words VALUES (15, 'A task

only');
INSERT INTO public.task_words VALUES (16, 'A task

only');
INSERT INTO public.task_words VALUES (17, 'A task

gate');
INSERT INTO public.task_words VALUES (18, 'A task

only');
INSERT INTO public.task_words VALUES (19, 'A task

only');
INSERT INTO public.task_words VALUES (20, 'A task

only');
INSERT INTO public.task_words VALUES (21, 'A task

gate');
INSERT INTO public.task_words VALUES (22, 'A task

only');
INSERT INTO public.task_words VALUES (23, 'A task

Not yet announced');
INSERT INTO public.task_words VALUES (24, 'A task

only');
INSERT INTO public.task_words VALUES (25, 'A task

first
second');
INSERT INTO public.task_words VALUES (26, 'A task

first
second');
INSERT INTO public.task_words VALUES (27, 'A task

only');


INSERT INTO public.tasks VALUES (1, 2, 1, 'A draft', '', '', 'normal', '', 0, 1, 'draft', 0, 0, 0, 0, 0, false, 1, NULL, 'draft', 4, NULL, NULL, NULL, '', 0, NULL, NULL, '2027-01-02 08:01:10.704194+00', '2027-01-02 08:01:10.704194+00', '2027-01-02 08:01:10.704194+00', '', 'work', '{}', NULL, false, 'cheap', 'strong', 2.5, 0, 'https://example.com/issues/1', 'cheap', NULL, false, 0, '{}', 1, NULL, false, NULL, 0, 0, 0, NULL, NULL, NULL, false);
INSERT INTO public.tasks VALUES (7, 3, 1, 'A task', '', '', 'normal', 'landed', 0, 1, 'done', 0, 0, 0, 0, 0, true, NULL, NULL, 'done', 0, NULL, NULL, NULL, '', 0, NULL, '2027-01-02 08:01:10.765031+00', '2027-01-02 08:01:10.765169+00', '2027-01-02 08:01:10.755469+00', '2027-01-02 08:01:10.765169+00', '', 'work', '{}', NULL, false, '', '', 0, 0, '', '', NULL, false, 0, '{}', 7, NULL, false, NULL, 0, 0, 0, '[{"claim": "i9EcB+5m0+Ixzrfs"}, {"claim": "8UODu43vooZ6gcnQ"}]', NULL, NULL, false);
INSERT INTO public.tasks VALUES (3, 1, 2, 'It is slow.', 'It is slow.

Noticed by worker during shop#1.', '', 'normal', 'next', 0, 1, 'draft', 0, 0, 0, 0, 0, false, 4, NULL, 'draft', 4, NULL, NULL, NULL, '', 0, NULL, NULL, '2027-01-02 08:01:10.740898+00', '2027-01-02 08:01:10.740898+00', '2027-01-02 08:01:10.740898+00', '', 'work', '{}', NULL, false, '', '', 0, 0, '', '', NULL, false, 0, '{}', 1, NULL, false, NULL, 0, 0, 0, NULL, NULL, NULL, false);
INSERT INTO public.tasks VALUES (2, 1, 1, 'A task', 'Größe: 大', 'It''s ''quoted''.', 'high', 'next', 0, 1, 'done', 5, 0, 0.5, 0, 0, false, NULL, NULL, 'done', 0, NULL, NULL, NULL, '', 0, NULL, '2027-01-02 08:01:10.734814+00', '2027-01-02 08:01:10.736625+00', '2027-01-02 08:01:10.719655+00', '2027-01-02 08:01:10.742264+00', '', 'work', '{}', NULL, true, '', '', 0, 0, '', '', NULL, false, 0, '{}', 6, NULL, false, NULL, 0, 0, 0, '[{"claim": "rVlAou+gL+jOO6dH", "booked": {"seconds": 0, "cost_usd": 0.5, "input_tokens": 5, "output_tokens": 0}}]', NULL, NULL, false);
INSERT INTO public.tasks VALUES (4, 1, 3, 'A task', '', '', 'normal', '', 0, 1, 'done', 0, 0, 0, 0, 0, false, NULL, NULL, 'done', 0, NULL, NULL, NULL, '', 0, NULL, '2027-01-02 08:01:10.744772+00', '2027-01-02 08:01:10.745785+00', '2027-01-02 08:01:10.742909+00', '2027-01-02 08:01:10.745785+00', '', 'work', '{}', NULL, false, '', '', 0, 0, '', '', NULL, false, 0, '{}', 4, NULL, false, NULL, 0, 0, 0, '[{"claim": "siOpwuPTwWsIHJM/"}]', NULL, NULL, true);
INSERT INTO public.tasks VALUES (5, 1, 4, 'A task', '', '', 'normal', '', 0, 1, 'cancelled', 0, 0, 0, 0, 0, true, NULL, NULL, 'cancelled', 0, NULL, NULL, NULL, '', 0, NULL, NULL, '2027-01-02 08:01:10.750907+00', '2027-01-02 08:01:10.746693+00', '2027-01-02 08:01:10.750907+00', 'PoqaV0P1o/I1dNjw', 'work', '{}', NULL, false, '', '', 0, 0, '', '', NULL, false, 0, '{}', 2, NULL, false, NULL, 0, 0, 0, NULL, NULL, NULL, false);
INSERT INTO public.tasks VALUES (6, 1, 5, 'A task', '', '', 'normal', '', 0, 1, 'waiting', 0, 0, 0, 0, 0, true, 8, NULL, 'person', 4, 'dependency_cancelled', NULL, NULL, '', 0, NULL, NULL, '2027-01-02 08:01:10.752324+00', '2027-01-02 08:01:10.748197+00', '2027-01-02 08:01:10.752324+00', '', 'work', '{}', NULL, false, '', '', 0, 0, '', '', NULL, false, 0, '{}', 2, NULL, false, NULL, 0, 0, 0, NULL, NULL, NULL, false);
INSERT INTO public.tasks VALUES (8, 3, 2, 'Follow-up: A task', 'This is a follow-up to landing#1, which is done. Make only the change that the stage asks for. That task''s spec was:

', '', 'normal', 'landed', 0, 1, 'cancelled', 0, 0, 0, 0, 0, true, NULL, NULL, 'cancelled', 0, NULL, NULL, NULL, '', 0, NULL, NULL, '2027-01-02 08:01:10.767954+00', '2027-01-02 08:01:10.766229+00', '2027-01-02 08:01:10.767954+00', 'BPPQ4DvBSwqokli5', 'work', '{}', NULL, false, '', '', 0, 0, '', '', NULL, false, 0, '{}', 2, NULL, false, NULL, 0, 0, 0, NULL, NULL, NULL, false);
INSERT INTO public.tasks VALUES (9, 3, 3, 'A task', '', '', 'normal', 'reverted', 0, 1, 'done', 0, 0, 0, 0, 0, false, NULL, NULL, 'done', 0, NULL, NULL, NULL, '', 0, NULL, '2027-01-02 08:01:10.778391+00', '2027-01-02 08:01:10.778513+00', '2027-01-02 08:01:10.769015+00', '2027-01-02 08:01:10.779561+00', '', 'work', '{}', NULL, false, '', '', 0, 0, '', '', NULL, false, 0, '{}', 8, NULL, false, NULL, 0, 0, 0, '[{"claim": "ptI8gqxUrYwJ+saC"}, {"claim": "AfcxH6xfJEJbANLp"}]', NULL, NULL, false);
INSERT INTO public.tasks VALUES (10, 3, 4, 'Revert "A task"', 'Take the work of landing#3, which landed as commit ca0000000000, off reverted, and keep all that has landed since. The reason:

Too slow.', '', 'high', 'reverted', 0, 1, 'done', 0, 0, 0, 0, 0, false, NULL, NULL, 'done', 0, NULL, NULL, NULL, '', 0, NULL, '2027-01-02 08:01:10.792288+00', '2027-01-02 08:01:10.792414+00', '2027-01-02 08:01:10.779561+00', '2027-01-02 08:01:10.792414+00', '', 'work', '{}', NULL, false, '', '', 0, 0, '', '', NULL, false, 0, '{}', 9, NULL, false, NULL, 3, 0, 0, '[{"claim": "kSCB6pdB26bvUtti"}, {"claim": "eaIwQor7IWBfCsXF"}]', NULL, NULL, false);
INSERT INTO public.tasks VALUES (12, 3, 6, 'A task', '', '', 'normal', 'repaired', 0, 1, 'review', 0, 0, 0, 0, 0, false, 19, 'review', 'review', 1, NULL, NULL, NULL, '', 0, NULL, '2027-01-02 08:01:10.842733+00', '2027-01-02 08:01:10.842845+00', '2027-01-02 08:01:10.832199+00', '2027-01-02 08:01:10.842845+00', '', 'land', '{key:2,key:2/worker}', NULL, false, '', '', 0, 0, '', '', NULL, false, 0, '{}', 7, NULL, false, NULL, 0, 0, 0, '[{"claim": "E9OcWOFbBykXKY2v"}, {"claim": "blxMhYok19H2eHt6"}]', NULL, NULL, false);
INSERT INTO public.tasks VALUES (13, 3, 7, 'A task', '', '', 'normal', 'pushing', 0, 1, 'in_progress', 0, 0, 0, 0, 0, false, 21, 'in_progress', 'held', 1, NULL, 'IJ3ENYR64AWA3GKTTLHJQG2IQ2', 'key:2', 'worker', 0, NULL, '2027-01-02 08:01:10.852265+00', '2027-01-02 08:01:10.850179+00', '2027-01-02 08:01:10.843444+00', '2027-01-02 08:01:10.852401+00', '', 'land', '{}', '2027-01-02 08:31:10.850179+00', false, '', '', 0, 0, '', '', NULL, false, 0, '{}', 7, NULL, false, NULL, 0, 0, 0, '[{"claim": "8ljkpjKoHA2DpCh2"}, {"claim": "ANJt4h/Ik2h1GKaE"}]', NULL, NULL, false);
INSERT INTO public.tasks VALUES (14, 3, 8, 'A task', '', '', 'normal', 'proposed', 0, 1, 'waiting', 0, 0, 0, 0, 0, false, 23, NULL, 'waiting', 1, NULL, NULL, NULL, '', 0, NULL, '2027-01-02 08:01:10.875377+00', '2027-01-02 08:01:10.875479+00', '2027-01-02 08:01:10.868076+00', '2027-01-02 08:01:10.875479+00', '', 'land', '{}', NULL, false, '', '', 0, 0, '', '', NULL, false, 0, '{}', 6, NULL, false, NULL, 0, 0, 0, '[{"claim": "aRQWGdndPn8V0Fo4"}, {"claim": "gUg+Zq66h+e2oRLs"}]', NULL, NULL, false);
INSERT INTO public.tasks VALUES (15, 3, 9, 'A task', '', '', 'normal', 'withdrawn', 0, 1, 'cancelled', 0, 0, 0, 0, 0, false, NULL, NULL, 'cancelled', 0, NULL, NULL, NULL, '', 0, NULL, '2027-01-02 08:01:10.883556+00', '2027-01-02 08:01:10.883669+00', '2027-01-02 08:01:10.877084+00', '2027-01-02 08:01:10.884477+00', 'BPPQ4DvBSwqokli5', 'work', '{}', NULL, false, '', '', 0, 0, '', '', NULL, false, 0, '{}', 7, NULL, false, NULL, 0, 0, 0, '[{"claim": "Gtrkk1l8kNDXqpSO"}, {"claim": "R+M1DLbYNYoZ+TGr"}]', NULL, NULL, false);
INSERT INTO public.tasks VALUES (16, 3, 10, 'A task', '', '', 'normal', '', 0, 1, 'ready', 0, 0, 0, 0, 0, false, 27, 'ready', 'work', 1, NULL, NULL, NULL, '', 0, NULL, '2027-01-02 08:01:10.888561+00', '2027-01-02 08:01:10.889574+00', '2027-01-02 08:01:10.885614+00', '2027-01-02 08:01:10.889574+00', '', 'land', '{}', NULL, false, '', '', 0, 0, '', '', NULL, false, 0, '{}', 4, NULL, false, NULL, 0, 0, 0, '[{"claim": "eEvKH5OWAfhQfnG1"}]', NULL, NULL, false);
INSERT INTO public.tasks VALUES (11, 3, 5, 'A task', '', '', 'normal', 'failing', 0, 1, 'waiting', 0, 0, 0, 0, 0, false, 17, NULL, 'waiting', 1, NULL, NULL, NULL, '', 0, NULL, '2027-01-02 08:01:10.830509+00', '2027-01-02 08:01:10.83071+00', '2027-01-02 08:01:10.794261+00', '2027-01-02 08:01:12.244004+00', '', 'land', '{}', '0001-01-01 00:00:00+00', false, '', '', 0, 0, '', '', NULL, false, 0, '{}', 6, NULL, false, NULL, 0, 0, 0, '[{"claim": "tHWaRalVfxCS+969"}, {"claim": "6tJiBTw/rZh+SRBw"}]', NULL, NULL, false);
INSERT INTO public.tasks VALUES (17, 1, 6, 'A task', '', '', 'normal', '', 0, 1, 'review', 0, 0, 0, 0, 0, false, 28, 'review', 'person', 4, 'review', NULL, NULL, '', 0, NULL, '2027-01-02 08:01:10.915998+00', '2027-01-02 08:01:10.916139+00', '2027-01-02 08:01:10.896343+00', '2027-01-02 08:01:10.916139+00', '', 'work', '{key:2,key:2/worker}', NULL, false, '', '', 0, 0, '', '', NULL, false, 0, '{}', 6, NULL, false, NULL, 0, 0, 0, '[{"claim": "wC68wx12EFti4Rf3"}, {"claim": "Snay3e58pxYhaFY2"}]', NULL, NULL, false);
INSERT INTO public.tasks VALUES (18, 1, 7, 'A task', '', '', 'normal', '', 0, 1, 'in_progress', 0, 0, 0, 0, 0, false, 29, 'blocked', 'person', 4, 'question', NULL, NULL, '', 0, NULL, '2027-01-02 08:01:10.936709+00', '2027-01-02 08:01:10.937324+00', '2027-01-02 08:01:10.933361+00', '2027-01-02 08:01:10.937324+00', '', 'work', '{}', NULL, false, '', '', 0, 0, '', '', NULL, false, 0, '{}', 4, NULL, false, NULL, 0, 0, 0, '[{"claim": "GpnfNBnm48MYRmke"}]', NULL, NULL, false);
INSERT INTO public.tasks VALUES (20, 1, 9, 'A task', '', '', 'normal', '', 0, 1, 'in_progress', 0, 0, 0, 0, 0, false, 31, 'blocked', 'person', 4, 'question', NULL, NULL, '', 0, NULL, '2027-01-02 08:01:10.947551+00', '2027-01-02 08:01:10.947638+00', '2027-01-02 08:01:10.946063+00', '2027-01-02 08:01:10.947638+00', '', 'work', '{}', NULL, false, '', '', 0, 0, '', '', NULL, false, 0, '{}', 3, NULL, false, NULL, 0, 0, 0, '[{"claim": "Zuy1hRqfFb84E5if"}]', NULL, NULL, false);
INSERT INTO public.tasks VALUES (21, 1, 10, 'A task', '', '', 'normal', '', 0, 1, 'review', 0, 0, 0, 0, 0, false, 32, 'review', 'person', 4, 'review', NULL, NULL, '', 0, NULL, '2027-01-02 08:01:10.94955+00', '2027-01-02 08:01:10.949687+00', '2027-01-02 08:01:10.948133+00', '2027-01-02 08:01:10.949687+00', '', 'work', '{key:2,key:2/worker}', NULL, false, '', '', 0, 0, '', '', NULL, false, 0, '{}', 3, NULL, false, NULL, 0, 0, 0, '[{"claim": "u4RjupyhkX4zEOL6"}]', NULL, NULL, false);
INSERT INTO public.tasks VALUES (19, 1, 8, 'A task', '', '', 'normal', '', 0, 1, 'waiting', 5, 0, 0, 0, 0, false, 30, NULL, 'waiting', 4, NULL, NULL, NULL, '', 0, NULL, '2027-01-02 08:01:10.944689+00', '2027-01-02 08:01:10.944897+00', '2027-01-02 08:01:10.942332+00', '2027-01-02 08:01:12.245782+00', '', 'work', '{}', NULL, false, '', '', 0, 0, '', '', NULL, false, 0, '{}', 3, NULL, false, NULL, 0, 0, 1, '[{"claim": "6yov7a9RHBX7TA6s", "booked": {"seconds": 0, "cost_usd": 0, "input_tokens": 5, "output_tokens": 0}}]', '{worker}', '{worker}', false);
INSERT INTO public.tasks VALUES (23, 1, 12, 'A task', '', '', 'normal', '', 0, 1, 'review', 0, 0, 0, 0, 0, false, 34, 'review', 'person', 4, 'review', NULL, NULL, '', 0, NULL, '2027-01-02 08:01:14.104718+00', '2027-01-02 08:01:14.10493+00', '2027-01-02 08:01:14.102016+00', '2027-01-02 08:01:14.10493+00', '', 'work', '{key:2,key:2/worker}', NULL, false, '', '', 0, 0, '', '', NULL, false, 0, '{}', 3, NULL, false, NULL, 0, 0, 0, '[{"claim": "JBqOtPGXdD0qK6nK"}]', NULL, NULL, false);
INSERT INTO public.tasks VALUES (24, 1, 13, 'A task', '', '', 'normal', '', 0, 1, 'in_progress', 0, 0, 0, 0, 0, false, 35, 'in_progress', 'held', 4, NULL, 'TGNXOKKZ6PTF3VXRKY7LGZIJR7', 'key:2', 'worker', 3600, '2027-01-02 09:01:14.357188+00', '2027-01-02 08:01:14.356976+00', '2027-01-02 08:01:14.357188+00', '2027-01-02 08:01:14.331709+00', '2027-01-02 08:01:14.357188+00', '', 'work', '{}', NULL, false, '', '', 0, 0, '', '', NULL, false, 0, '{}', 7, NULL, false, NULL, 0, 0, 0, '[{"claim": "gWVyGfK7IM9AyeNA"}, {"claim": "nndnR278u7zw26T5"}, {"claim": "vm7HuHBMknUZR82Z"}]', NULL, NULL, false);
INSERT INTO public.tasks VALUES (22, 1, 11, 'A task', '', '', 'normal', '', 0, 1, 'review', 0, 0, 0, 0, 0, false, 33, 'review', 'review', 4, NULL, NULL, NULL, '', 0, NULL, '2027-01-02 08:01:14.340736+00', '2027-01-02 08:01:14.340887+00', '2027-01-02 08:01:10.950218+00', '2027-01-02 08:01:14.340887+00', '', 'work', '{key:2,key:2/worker}', NULL, false, '', '', 0, 0, '', '', NULL, false, 0, '{}', 3, NULL, false, NULL, 0, 0, 0, '[{"claim": "SOAr4ED1jOQBOniW"}, {"claim": "ABrSXF6KXmq6yL8t", "review": "gOdsKT+siE9jOaii"}]', NULL, NULL, false);
INSERT INTO public.tasks VALUES (26, 1, 15, 'A task', '', '', 'normal', '', 0, 1, 'in_progress', 0, 0, 0, 0, 0, false, 38, 'rework', 'work', 1, NULL, NULL, NULL, '', 0, NULL, '2027-01-02 08:01:14.362361+00', '2027-01-02 08:01:14.364869+00', '2027-01-02 08:01:14.360292+00', '2027-01-02 08:01:14.364869+00', '', 'work', '{}', NULL, false, '', '', 0, 0, '', '', NULL, false, 0, '{}', 5, NULL, false, NULL, 0, 0, 0, '[{"claim": "zOmkqc1YSZej6rSL"}]', NULL, NULL, false);
INSERT INTO public.tasks VALUES (27, 1, 16, 'A task', '', '', 'normal', '', 1000, 1, 'ready', 0, 0, 0, 0, 0, false, 40, 'ready', 'work', 4, NULL, NULL, NULL, '', 0, NULL, NULL, '2027-01-02 08:01:14.366071+00', '2027-01-02 08:01:14.366071+00', '2027-01-02 08:01:14.366071+00', '', 'work', '{}', NULL, false, '', '', 0, 0, '', '', NULL, false, 0, '{}', 1, NULL, false, NULL, 0, 0, 0, NULL, NULL, NULL, false);
INSERT INTO public.tasks VALUES (25, 1, 14, 'A task', '', '', 'normal', '', 0, 1, 'in_progress', 7, 3, 1.85e-05, 0.002407, 0, false, 36, 'in_progress', 'held', 4, NULL, 'R3OP6VE7FUGS4J7VEZYLGDQA4A', 'key:2', 'worker', 0, NULL, '2027-01-02 08:01:14.384031+00', '2027-01-02 08:01:14.359541+00', '2027-01-02 08:01:14.358152+00', '2027-01-02 08:01:14.384299+00', '', 'work', '{}', NULL, false, '', '', 0, 0, '', '', NULL, false, 0, '{}', 2, NULL, false, NULL, 0, 9, 1, '[{"runs": {"seconds": 0.002407, "cost_usd": 0, "input_tokens": 7, "cached_tokens": 9, "output_tokens": 3, "unknown_costs": 1}, "claim": "v2g19K6Qr6mYSH8B", "booked": {"seconds": 0.002407, "cost_usd": 0, "input_tokens": 7, "cached_tokens": 9, "output_tokens": 3, "unknown_costs": 1}}]', '{unpriced}', '{unpriced}', false);


INSERT INTO public.telegram_accounts VALUES (7, 1, 1, 'User <7>');


INSERT INTO public.usage_progress VALUES (199);


INSERT INTO public.usage_sums VALUES (1, '2027-01-02 08:00:00+00', 'worker', '', 5, 0, 0, 2, 2, 1, 199, 0, 1, 1);
INSERT INTO public.usage_sums VALUES (1, '2027-01-02 08:00:00+00', 'worker', 'large', 7, 0, 0.0000185, 0, 0, 1, 199, 9, 0, 0);
INSERT INTO public.usage_sums VALUES (1, '2027-01-02 08:00:00+00', 'worker', 'small', 5, 0, 0.5, 1, 1, 1, 199, 0, 0, 0);
INSERT INTO public.usage_sums VALUES (1, '2027-01-02 08:00:00+00', 'worker', 'unpriced', 0, 3, 0, 0, 0, 1, 199, 0, 1, 0);
INSERT INTO public.usage_sums VALUES (3, '2027-01-02 08:00:00+00', 'worker', '', 0, 0, 0, 8, 8, 1, 199, 0, 0, 0);


INSERT INTO public.visits VALUES (1, '2027-01-01 08:01:14+00');


SELECT pg_catalog.setval('public.destinations_id_seq', 1, true);


SELECT pg_catalog.setval('public.file_contents_id_seq', 2, true);


SELECT pg_catalog.setval('public.files_id_seq', 2, true);


SELECT pg_catalog.setval('public.goose_db_version_id_seq', 25, true);


SELECT pg_catalog.setval('public.grants_id_seq', 2, true);


SELECT pg_catalog.setval('public.journal_id_seq', 199, true);


SELECT pg_catalog.setval('public.keys_id_seq', 6, true);


SELECT pg_catalog.setval('public.notes_id_seq', 2, true);


SELECT pg_catalog.setval('public.people_id_seq', 3, true);


SELECT pg_catalog.setval('public.projects_id_seq', 4, true);


SELECT pg_catalog.setval('public.river_job_id_seq', 19, true);


SELECT pg_catalog.setval('public.river_notification_id_seq', 1, false);


SELECT pg_catalog.setval('public.runs_id_seq', 4, true);


SELECT pg_catalog.setval('public.sign_ins_id_seq', 1, true);


SELECT pg_catalog.setval('public.stages_id_seq', 40, true);


SELECT pg_catalog.setval('public.tasks_id_seq', 27, true);


ALTER TABLE ONLY public.changes_since
    ADD CONSTRAINT changes_since_pkey PRIMARY KEY (stage_id, attempt);


ALTER TABLE ONLY public.closed_tasks
    ADD CONSTRAINT closed_tasks_pkey PRIMARY KEY (task_id);


ALTER TABLE ONLY public.deleted_projects
    ADD CONSTRAINT deleted_projects_pkey PRIMARY KEY (slug);


ALTER TABLE ONLY public.dependencies
    ADD CONSTRAINT dependencies_pkey PRIMARY KEY (task_id, depends_on_id);


ALTER TABLE ONLY public.destinations
    ADD CONSTRAINT destinations_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.feed
    ADD CONSTRAINT feed_pkey PRIMARY KEY (number);


ALTER TABLE ONLY public.file_chunks
    ADD CONSTRAINT file_chunks_pkey PRIMARY KEY (content_id, start);


ALTER TABLE ONLY public.file_contents
    ADD CONSTRAINT file_contents_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.files
    ADD CONSTRAINT files_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.files
    ADD CONSTRAINT files_task_id_stage_id_attempt_path_key UNIQUE (task_id, stage_id, attempt, path);


ALTER TABLE ONLY public.form_results
    ADD CONSTRAINT form_results_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.goose_db_version
    ADD CONSTRAINT goose_db_version_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.grants
    ADD CONSTRAINT grants_code_hash_key UNIQUE (code_hash);


ALTER TABLE ONLY public.grants
    ADD CONSTRAINT grants_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.journal
    ADD CONSTRAINT journal_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.keys
    ADD CONSTRAINT keys_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.keys
    ADD CONSTRAINT keys_secret_hash_key UNIQUE (secret_hash);


ALTER TABLE ONLY public.notes
    ADD CONSTRAINT notes_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.notes
    ADD CONSTRAINT notes_task_id_digest_key UNIQUE (task_id, digest);


ALTER TABLE ONLY public.oauth_clients
    ADD CONSTRAINT oauth_clients_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.one_time_links
    ADD CONSTRAINT one_time_links_pkey PRIMARY KEY (secret_hash);


ALTER TABLE ONLY public.people
    ADD CONSTRAINT people_email_key UNIQUE (email);


ALTER TABLE ONLY public.people
    ADD CONSTRAINT people_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.project_changes
    ADD CONSTRAINT project_changes_pkey PRIMARY KEY (project_id, version);


ALTER TABLE ONLY public.projects
    ADD CONSTRAINT projects_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.projects
    ADD CONSTRAINT projects_slug_key UNIQUE (slug);


ALTER TABLE ONLY public.refresh_tokens
    ADD CONSTRAINT refresh_tokens_pkey PRIMARY KEY (secret_hash);


ALTER TABLE ONLY public.requests
    ADD CONSTRAINT requests_pkey PRIMARY KEY (credential, operation, request_id);


ALTER TABLE ONLY public.river_job
    ADD CONSTRAINT river_job_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.river_leader
    ADD CONSTRAINT river_leader_pkey PRIMARY KEY (name);


ALTER TABLE ONLY public.river_migration
    ADD CONSTRAINT river_migration_pkey1 PRIMARY KEY (line, version);


ALTER TABLE ONLY public.river_notification
    ADD CONSTRAINT river_notification_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.river_queue
    ADD CONSTRAINT river_queue_pkey PRIMARY KEY (name);


ALTER TABLE ONLY public.run_chunks
    ADD CONSTRAINT run_chunks_pkey PRIMARY KEY (run_id, last_seq);


ALTER TABLE ONLY public.run_prompts
    ADD CONSTRAINT run_prompts_pkey PRIMARY KEY (run_id);


ALTER TABLE ONLY public.runner_roles
    ADD CONSTRAINT runner_roles_credential_name_role_project_id_key UNIQUE NULLS NOT DISTINCT (credential, name, role, project_id);


ALTER TABLE ONLY public.runs
    ADD CONSTRAINT runs_claim_token_request_id_key UNIQUE (claim_token, request_id);


ALTER TABLE ONLY public.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.sent_messages
    ADD CONSTRAINT sent_messages_pkey PRIMARY KEY (ref);


ALTER TABLE ONLY public.sign_in_tries
    ADD CONSTRAINT sign_in_tries_pkey PRIMARY KEY (email_hash);


ALTER TABLE ONLY public.sign_ins
    ADD CONSTRAINT sign_ins_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.sign_ins
    ADD CONSTRAINT sign_ins_secret_hash_key UNIQUE (secret_hash);


ALTER TABLE ONLY public.stages
    ADD CONSTRAINT stages_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.stages
    ADD CONSTRAINT stages_task_id_position_key UNIQUE (task_id, "position") DEFERRABLE INITIALLY DEFERRED;


ALTER TABLE ONLY public.task_numbers
    ADD CONSTRAINT task_numbers_pkey PRIMARY KEY (project_id);


ALTER TABLE ONLY public.task_words
    ADD CONSTRAINT task_words_pkey PRIMARY KEY (task_id);


ALTER TABLE ONLY public.tasks
    ADD CONSTRAINT tasks_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.tasks
    ADD CONSTRAINT tasks_project_id_number_key UNIQUE (project_id, number);


ALTER TABLE ONLY public.telegram_accounts
    ADD CONSTRAINT telegram_accounts_person_id_key UNIQUE (person_id);


ALTER TABLE ONLY public.telegram_accounts
    ADD CONSTRAINT telegram_accounts_pkey PRIMARY KEY (user_id);


ALTER TABLE ONLY public.usage_sums
    ADD CONSTRAINT usage_sums_pkey PRIMARY KEY (project_id, starts_at, agent, model);


ALTER TABLE ONLY public.visits
    ADD CONSTRAINT visits_pkey PRIMARY KEY (person_id);


CREATE INDEX closed_tasks_by_time ON public.closed_tasks USING btree (project_id, lane, landed, closed_at);


CREATE INDEX closed_tasks_last_held ON public.closed_tasks USING btree (project_id, held_at);


CREATE INDEX dependencies_reversed ON public.dependencies USING btree (depends_on_id);


CREATE INDEX file_contents_unused ON public.file_contents USING btree (discard_at) WHERE (discard_at IS NOT NULL);


CREATE INDEX files_by_content ON public.files USING btree (content_id);


CREATE INDEX journal_flaky_checks ON public.journal USING btree (created_at) WHERE (meta @> '{"checks": [{"flaky": true}]}'::jsonb);


CREATE INDEX journal_of_task ON public.journal USING btree (task_id, id);


CREATE INDEX journal_stalls ON public.journal USING btree (created_at) WHERE (kind = 'stall'::text);


CREATE INDEX notes_by_time ON public.notes USING btree (created_at);


CREATE INDEX refresh_tokens_of_grant ON public.refresh_tokens USING btree (grant_id);


CREATE INDEX requests_by_age ON public.requests USING btree (created_at);


CREATE INDEX river_job_args_index ON public.river_job USING gin (args);


CREATE INDEX river_job_kind ON public.river_job USING btree (kind);


CREATE INDEX river_job_metadata_index ON public.river_job USING gin (metadata);


CREATE INDEX river_job_prioritized_fetching_index ON public.river_job USING btree (state, queue, priority, scheduled_at, id);


CREATE INDEX river_job_state_and_finalized_at_index ON public.river_job USING btree (state, finalized_at) WHERE (finalized_at IS NOT NULL);


CREATE UNIQUE INDEX river_job_unique_idx ON public.river_job USING btree (unique_key) WHERE ((unique_key IS NOT NULL) AND (unique_states IS NOT NULL) AND public.river_job_state_in_bitmask(unique_states, state));


CREATE INDEX river_notification_created_at_idx ON public.river_notification USING btree (created_at);


CREATE INDEX river_notification_topic_id_idx ON public.river_notification USING btree (topic, id);


CREATE INDEX runs_by_age ON public.runs USING btree (started_at);


CREATE INDEX runs_of_task ON public.runs USING btree (task_id, id);


CREATE INDEX sent_messages_of_task ON public.sent_messages USING btree (task_id);


CREATE UNIQUE INDEX stages_one_active ON public.stages USING btree (task_id) WHERE (status = ANY (ARRAY['ready'::public.stage_status, 'in_progress'::public.stage_status, 'review'::public.stage_status, 'rework'::public.stage_status, 'blocked'::public.stage_status]));


CREATE INDEX stages_watched ON public.stages USING btree (id) WHERE watched;


CREATE INDEX stages_with_base_wait ON public.stages USING btree (id) WHERE (base_wait IS NOT NULL);


CREATE INDEX task_words_trigrams ON public.task_words USING gin (words public.gin_trgm_ops) WITH (gin_pending_list_limit='256');


CREATE UNIQUE INDEX tasks_by_external_ref ON public.tasks USING btree (project_id, external_ref) WHERE (external_ref <> ''::text);


CREATE INDEX tasks_by_lane ON public.tasks USING btree (lane, project_id, route, route_profile, rank, id);


CREATE INDEX tasks_by_plan ON public.tasks USING btree (part_of) WHERE (part_of <> 0);


CREATE INDEX tasks_by_profile ON public.tasks USING btree (project_id, route_profile, active_at, id) WHERE (route_profile <> ''::text);


CREATE INDEX tasks_reverts ON public.tasks USING btree (project_id, reverts) WHERE (reverts <> 0);


CREATE INDEX tasks_taking_turns ON public.tasks USING btree (project_id, turn_until) WHERE (turn_until IS NOT NULL);


CREATE INDEX tasks_unpriced ON public.tasks USING btree (project_id) WHERE (unpriced IS NOT NULL);


CREATE TRIGGER journal_append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON public.journal FOR EACH STATEMENT EXECUTE FUNCTION public.keep_journal();


CREATE TRIGGER release_file_content AFTER DELETE ON public.files FOR EACH ROW EXECUTE FUNCTION public.release_file_content();


CREATE TRIGGER tasks_keep_their_journal BEFORE DELETE OR TRUNCATE ON public.tasks FOR EACH STATEMENT EXECUTE FUNCTION public.keep_journal();


ALTER TABLE ONLY public.changes_since
    ADD CONSTRAINT changes_since_stage_id_fkey FOREIGN KEY (stage_id) REFERENCES public.stages(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.closed_tasks
    ADD CONSTRAINT closed_tasks_task_id_fkey FOREIGN KEY (task_id) REFERENCES public.tasks(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.dependencies
    ADD CONSTRAINT dependencies_depends_on_id_fkey FOREIGN KEY (depends_on_id) REFERENCES public.tasks(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.dependencies
    ADD CONSTRAINT dependencies_task_id_fkey FOREIGN KEY (task_id) REFERENCES public.tasks(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.destinations
    ADD CONSTRAINT destinations_person_id_fkey FOREIGN KEY (person_id) REFERENCES public.people(id);


ALTER TABLE ONLY public.file_chunks
    ADD CONSTRAINT file_chunks_content_id_fkey FOREIGN KEY (content_id) REFERENCES public.file_contents(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.files
    ADD CONSTRAINT files_content_id_fkey FOREIGN KEY (content_id) REFERENCES public.file_contents(id);


ALTER TABLE ONLY public.files
    ADD CONSTRAINT files_task_id_fkey FOREIGN KEY (task_id) REFERENCES public.tasks(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.grants
    ADD CONSTRAINT grants_person_id_fkey FOREIGN KEY (person_id) REFERENCES public.people(id);


ALTER TABLE ONLY public.notes
    ADD CONSTRAINT notes_task_id_fkey FOREIGN KEY (task_id) REFERENCES public.tasks(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.one_time_links
    ADD CONSTRAINT one_time_links_person_id_fkey FOREIGN KEY (person_id) REFERENCES public.people(id);


ALTER TABLE ONLY public.project_changes
    ADD CONSTRAINT project_changes_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.refresh_tokens
    ADD CONSTRAINT refresh_tokens_grant_id_fkey FOREIGN KEY (grant_id) REFERENCES public.grants(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.run_chunks
    ADD CONSTRAINT run_chunks_run_id_fkey FOREIGN KEY (run_id) REFERENCES public.runs(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.run_prompts
    ADD CONSTRAINT run_prompts_run_id_fkey FOREIGN KEY (run_id) REFERENCES public.runs(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.runner_roles
    ADD CONSTRAINT runner_roles_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.runs
    ADD CONSTRAINT runs_task_id_fkey FOREIGN KEY (task_id) REFERENCES public.tasks(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.sent_messages
    ADD CONSTRAINT sent_messages_task_id_fkey FOREIGN KEY (task_id) REFERENCES public.tasks(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.sign_ins
    ADD CONSTRAINT sign_ins_person_id_fkey FOREIGN KEY (person_id) REFERENCES public.people(id);


ALTER TABLE ONLY public.stages
    ADD CONSTRAINT stages_task_id_fkey FOREIGN KEY (task_id) REFERENCES public.tasks(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.task_numbers
    ADD CONSTRAINT task_numbers_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.task_words
    ADD CONSTRAINT task_words_task_id_fkey FOREIGN KEY (task_id) REFERENCES public.tasks(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.tasks
    ADD CONSTRAINT tasks_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id);


ALTER TABLE ONLY public.telegram_accounts
    ADD CONSTRAINT telegram_accounts_person_id_fkey FOREIGN KEY (person_id) REFERENCES public.people(id);


ALTER TABLE ONLY public.usage_sums
    ADD CONSTRAINT usage_sums_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.visits
    ADD CONSTRAINT visits_person_id_fkey FOREIGN KEY (person_id) REFERENCES public.people(id) ON DELETE CASCADE;


