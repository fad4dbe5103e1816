/** Agents wrap what they add to a user's message in these tags. */
export const injectedTags: ReadonlyArray<string> = `
system-reminder system_reminder hook-context turn-context hook_context session_context state_snapshot environment_context
user_instructions ide_opened_file ide_selection user-prompt-submit-hook`
  .trim()
  .split(/\s+/);

/** A message that starts like this has the person's role, but the person did not type it. */
export const notTyped =
  /^(?:<(?:conversation-summary|command-(?:name|message)|local-command-\w+|bash-(?:input|stdout|stderr)|task-notification|ci-monitor-event|skill|user_shell_command|subagent_notification|turn_aborted)>|# AGENTS\.md instructions|Implement the following plan:|The person's command ":memory |Bash command output:|Please continue with|Please provide a summary|You produced reasoning|Context has been compacted|Your previous response contained|Automatic diagnostics|\[Request interrupted)/;

/** A live prompt that starts like this is an agent's report of background work. */
export const notification =
  /^\s*(?:<(?:[\w:-]*notification|ci-monitor-event|turn_aborted|local-command-\w+)[\s>]|\[SYSTEM NOTIFICATION)/i;

/** The labels that an agent puts before the parts of a subagent's task. */
export const taskLabel = /^(?:Task|Description|Prompt|Instructions|(?:Additional )?[Cc]ontext):(?=\s)/gm;

/** Marks the start of attached files or instructions, which run to the end of the message. */
export const attachments =
  /--- Content from referenced files ---|^## Included Command Instructions|^Contents of \S+:\n+```|^<file name="/m;

/** Replies written by the agent program, not the model. */
export const cannedReply = /^(?:Unrecognized slash command|Got it\. Thanks for the additional context!$)/;

/** Claude Code wraps a paste in this tag, and gives its closer an id too. */
export const pasteTag = /<\/?pasted_content\b[^<>\n]{0,200}>/g;
