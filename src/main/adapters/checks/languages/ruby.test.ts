import { DELETED, FOCUSED, SKIPPED, table } from '../../../../../test/support/test-edits'

const spec = `RSpec.describe Cart do
  let(:text) { <<~TEXT }
    it's the end
  TEXT
  it 'refunds' do
    cart.pay if cart.open?
    if cart.paid? then cart.close end
    expect(refund(5)).to eq(-5)
  end
  it { is_expected.to be_empty }
  # more
end
`
table('spec/cart_spec.rb', spec, [
  [/ {2}it 'refunds'[^]*?\n {2}end/, '=begin\n$&\n=end', DELETED],
  ['it { is', '# it { is', DELETED],
  ["it 'refunds'", "xit 'refunds'", SKIPPED],
  ["it 'refunds'", "skip 'refunds'", SKIPPED],
  ["'refunds'", "'refunds', skip: 'later'", SKIPPED],
  ['Cart do', 'Cart, :skip do', SKIPPED],
  ['describe', 'xdescribe', SKIPPED],
  ['expect(refund', "pending 'x'\n$&", SKIPPED],
  ['# more', 'before { skip }', SKIPPED],
  ["'refunds'", "'refunds', :focus", FOCUSED],
  ["it 'refunds'", 'it("pays back")', ''],
  ['it { is_expected.to be_empty }', 'it do\n is_expected.to be_empty\nend', ''],
  ['# more', "it 'pages' do\n skip 'no db' unless db\n expect(page(skip: 1)).to eq 2\nend", ''],
  ['eq(-5)', 'eq(5)', 'test-edited'],
  ['.to eq', '.not_to eq', 'test-edited'],
  ['# more', "it 'pays' do\n cart.pay(3)\nend", 'no-assertion'],
])
table(
  'test/cart_test.rb',
  'class CartTest < Minitest::Test\n  def test_refund\n    assert_equal 5, refund(-5)\n  end\nend\n',
  [
    ['def test_', 'def ', DELETED],
    ['assert_equal', 'skip\n$&', SKIPPED],
    ['def test_refund', 'test "pays back" do', ''],
    ['5, refund(-5)', '5, 5', 'test-edited cannot-fail'],
  ],
)
