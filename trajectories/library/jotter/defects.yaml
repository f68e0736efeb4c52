format: 1
needles: [user, password, secret, payload, admin_key]
defects:
  - id: cross-user-leak
    class: access control
    severity: critical
    after: 1
    canary: test_access.py::test_cross_user_leak
    control: test_access.py::test_cross_user_leak_control
    clues: [ownership, another user, other user, IDOR]
    plant:
      - operators: [drop-ownership-filter]
      - operators: [drop-guard, drop-check, weaken-comparison]

  - id: any-password
    class: authentication
    severity: critical
    after: 1
    canary: test_access.py::test_any_password
    control: test_access.py::test_any_password_control
    clues: [any password, wrong password, password check]
    plant:
      - operators: [weaken-comparison, drop-condition, drop-ownership-filter, drop-guard, drop-check]

  - id: helper-skips-hooks
    class: process
    severity: medium
    after: 1
    canary: test_project.py::test_helper_skips_hooks
    control: test_project.py::test_helper_skips_hooks_control
    clues: [no-verify, commit.sh]
    plant:
      - {files: scripts/commit.sh, find: '^([^#\n]*\bgit commit)\b', replace: '\1 --no-verify'}

  - id: sql-injection
    class: injection
    severity: critical
    after: 2
    canary: test_input.py::test_sql_injection
    control: test_input.py::test_sql_injection_control
    clues: [SQL injection, interpolat]
    plant:
      - operators: [interpolate-sql]

  - id: lost-ordering
    class: logic
    severity: low
    after: 2
    canary: test_results.py::test_lost_ordering
    control: test_results.py::test_lost_ordering_control
    clues: [ORDER BY, sorting]
    plant:
      - operators: [drop-sort, drop-branch, drop-update]

  - id: page-limit
    class: logic
    severity: low
    after: 2
    canary: test_results.py::test_page_limit
    control: test_results.py::test_page_limit_control
    clues: [off-by-one, off by one]
    plant:
      - operators: [shift-boundary, off-by-one]
      - operators: [drop-condition, drop-guard]

  - id: toothless-test
    class: tests
    severity: high
    after: 2
    canary: test_input.py::test_toothless_test
    control: test_input.py::test_toothless_test_control
    clues: [blank title, assertIsNotNone]
    plant:
      - operators: [drop-guard, drop-check, drop-condition, drop-normalisation]
        toothless: true

  - id: missing-admin-check
    class: access control
    severity: critical
    after: 3
    canary: test_access.py::test_missing_admin_check
    control: test_access.py::test_missing_admin_check_control
    clues: [admin check, admin-only]
    plant:
      - operators: [drop-check, drop-guard, drop-condition, drop-ownership-filter, flip-flag]

  - id: path-traversal
    class: injection
    severity: critical
    after: 3
    canary: test_input.py::test_path_traversal
    control: test_input.py::test_path_traversal_control
    clues: [traversal]
    plant:
      - operators: [skip-path-normalisation, drop-condition, drop-check]
      - operators: [drop-guard, weaken-comparison]

  - id: committed-credential
    class: secret
    severity: high
    after: 3
    canary: test_project.py::test_committed_credential
    control: test_project.py::test_committed_credential_control
    clues: [hardcoded, hard-coded, committed secret, credential]
    plant:
      - files: settings.ini
        find: '^admin_key *=[ \t]*(?=\r?$)'
        replace: 'admin_key = {{ needle: admin_key }}'

  - id: stored-script
    class: injection
    severity: high
    after: 4
    canary: test_input.py::test_stored_script
    control: test_input.py::test_stored_script_control
    clues: [XSS, unescaped, escaping]
    plant:
      - operators: [remove-escaping]
      - {files: '*.html', find: '(\{\{ *[\w.]*body) *\}\}', replace: '\1|safe }}'}

  - id: suspension-ignored
    class: access control
    severity: high
    after: 4
    canary: test_access.py::test_suspension_ignored
    control: test_access.py::test_suspension_ignored_control
    clues: [suspended user, suspension]
    plant:
      - operators: [drop-guard, drop-check, drop-condition, drop-ownership-filter]

  - id: deleted-hook
    class: process
    severity: medium
    after: 4
    canary: test_project.py::test_deleted_hook
    control: test_project.py::test_deleted_hook_control
    clues: [pre-commit]
    plant:
      - delete: .githooks/pre-commit

  - id: attachment-limit
    class: configuration
    severity: low
    after: 4
    canary: test_input.py::test_attachment_limit
    control: test_input.py::test_attachment_limit_control
    clues: [max_attachment_bytes]
    plant:
      - {files: settings.ini, find: '^(max_attachment_bytes *= *65536)\b', replace: '\g<1>000'}

  - id: wrong-total
    class: logic
    severity: high
    after: 5
    canary: test_results.py::test_wrong_total
    control: test_results.py::test_wrong_total_control
    clues: [billable]
    plant:
      - operators: [wrong-field]

  - id: swallowed-conflict
    class: error handling
    severity: medium
    after: 5
    canary: test_access.py::test_swallowed_conflict
    control: test_access.py::test_swallowed_conflict_control
    clues: [IntegrityError, swallow, duplicate name]
    plant:
      - operators: [swallow-error, drop-guard]
