# Required by RSpec during a check. It listens beside the project's formatters, and writes the results beside itself.
module NightloopReport
  FILE = File.join(__dir__, "#{Process.pid}.jsonl")
  STATUSES = { passed: 'passed', failed: 'failed' }.freeze

  def self.example_finished(notification)
    example = notification.example
    titles = example.example_group.parent_groups.reverse.map(&:description) << example.description
    @results << {
      file: File.expand_path(example.metadata[:rerun_file_path]),
      name: titles.join(' > ').scrub,
      status: STATUSES.fetch(example.execution_result.status, 'skipped'),
      output: example.exception&.message.to_s.scrub[0, 8000]
    }
  end

  # Loading json any earlier could activate another version of it than the project's.
  def self.close(_notification)
    require 'json'
    File.write(FILE, @results.map { |result| "#{JSON.generate(result)}\n" }.join)
  rescue StandardError
    nil # The check then counts by its exit code.
  end

  @results = []
end

RSpec.configure do |config|
  config.before(:suite) { config.reporter.register_listener(NightloopReport, :example_finished, :close) }
end
