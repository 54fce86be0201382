"""What banks and shops put around a customer's words, in model-written templates."""

import random
from collections.abc import Callable

from recipes.text.addresses import Addresses
from recipes.text.names import Names
from recipes.text.transfers import purpose, transfer_note

BANKS = (
    "VCB", "Vietcombank", "BIDV", "VietinBank", "AGRIBANK", "TECHCOMBANK", "MB", "MBBank", "ACB", "VPBank",
    "TPBank", "SACOMBANK", "VIB", "SHB", "HDBank", "OCB", "MSB", "MoMo", "ZaloPay", "NAPAS",
)  # fmt: skip
WRAPPERS = (
    "MBVCB.{n}.{note}.CT từ {n} {NAME} tới {n} {OTHER}",
    "MBVCB.{n}.{n}.{note}.CT từ {n} {NAME} tới {n} {OTHER} tại {bank}",
    "IBVCB.{n}.{note}", "{n}.{n}.{n}.{note}", "{n}.{n}.{n}.{note} {code}", "IBFT {note}", "QR - {note}",
    "CT từ {n} {NAME} tới {n} {OTHER}", "CT từ {n} {NAME} đến {n} tại {bank}", "CT đến:{n} {note}",
    "CT đi:{n} {note}", "CT nhanh 247 đến: {OTHER}", "Chuyển tiền nhanh 24/7 từ {NAME} đến {OTHER}",
    "Chuyển nhanh Napas 247 tới {n} - {OTHER} - {note}", "Chuyển tiền liên ngân hàng: {note}",
    "Chuyển khoản nội bộ đến {OTHER}. Nội dung: {purpose}", "Nhận tiền từ {NAME} qua {bank}: {purpose}",
    "Nhận từ {n} Trace {n} ND {note}", "{note} {code}", "{note} - {n} - {time} {n}",
    "{note} - Mã giao dịch/ Trace {n}", "{note}. Mã GD {code}", "{note}; tại {bank}",
    "{NAME} chuyển tiền", "{NAME} chuyển khoản", "{NAME} chuyển tiền từ {bank}", "{NAME} {purpose}",
    "{NAME} chuyển khoản nhanh qua Zalo", "{NAME} chuyển tiền cho {OTHER}", "{NAME} - {n} - {purpose}",
    "{bank};{n};{note}", "Từ: {NAME}. Đến: {OTHER}. Số tiền: {money}. Lời nhắn: {purpose}",
    "TK {n} tại {bank} +{money} vào {time} {date}. Số dư: {money}. ND: {note}",
    "Số dư TK {bank} {n} -{money} lúc {date} {time}. Số dư {money}. Ref {note}",
    "TK: {code}|GD: +{money} {date} {time}|SD: {money}|ND: {note}",
    "Tài khoản {n} phát sinh giao dịch {money}. Số dư khả dụng: {money}. Nội dung: {note}",
    "Người chuyển: {NAME}, người thụ hưởng: {OTHER}, diễn giải: {purpose}",
    "SHGD:{n}.DD:{n}.BO:{NAME}.Remark:{note}", "Số GD gốc: {n} {note}", "MB({n})({note})", "IB {note}",
    "TK {n} Số tiền GD:+{money} Số dư:{money} {note}", "REM Tfr Ac:{n} {note}", "{bank}:{n}:{note}",
    "CUSTOMER {note}. TỪ: {NAME}", "CUSTOMER {note}. ĐẾN: {OTHER}", "TKThe :{n}, tại {bank}. {note}-{n}",
    "Thời gian GD: {time} {date} Số tiền GD: -{money} Số dư cuối: {money} Nội dung giao dịch: {note}",
    "{bank}: TK {n}(VND) + {money} lúc {time} {date}. Số dư {money}. GD: {note}", "{n}-{n}-{note}",
    "Chủ tài khoản {NAME}, số tài khoản {n}, ngân hàng {bank}", "STK {n} {bank} {NAME}",
    "{NAME} nộp tiền mặt vào tài khoản {n}", "Rút tiền mặt tại ATM {bank} {code}", "Thanh toán QR {note}",
    "Thu phí {fee} tháng {date}", "Phí {fee} {code}", "Trả lãi tiền gửi {n}",
    "Thu nợ gốc và lãi khoản vay {n}",
    "Hoàn tiền giao dịch {code} cho {NAME}", "Nạp tiền điện thoại {n}", "Nạp tiền vào ví {bank} {n}",
)  # fmt: skip
FEES = (
    "quản lý tài khoản", "dịch vụ tin nhắn", "thường niên thẻ", "chuyển tiền", "rút tiền", "duy trì dịch vụ",
    "phát hành thẻ", "chậm thanh toán",
)  # fmt: skip
ORDERS = (
    "{name} {n} {address}", "{name} - {n} - {address}", "{name}, {address}, SĐT {n}", "{address} {n} {name}",
    "Người nhận: {name}, SĐT: {n}, địa chỉ: {address}", "Gửi về {address} giúp mình nhé",
    "Lấy {goods}, giao tới {address}", "Cho mình {goods} về {address}, số {n}", "Ship {goods} đến {address}",
    "Nhà em ở {address} ạ", "{name}, sinh ngày {date}, trú tại {address}", "Quê quán: {address}",
    "{goods}", "{goods} {price}", "{goods} giá {price}", "{goods}, {goods}, tổng {price}",
    "{name} đặt {goods}", "{goods} {price} đã thanh toán", "Còn {goods}, bán {price}",
    "{label}: {price}", "{goods}. {label} {price}",
)  # fmt: skip
RECEIPT_LABELS = (
    "Đơn giá", "Thành tiền", "Tạm tính", "Giảm giá", "Chiết khấu", "Phí giao hàng", "Phụ thu", "Tiền thuế",
    "Tổng tiền", "Tổng cộng", "Đã cọc", "Còn lại", "Thu hộ", "Khách đưa", "Tiền thừa", "Tiền mặt",
)  # fmt: skip
GOODS = {
    "cái": "áo quần váy mũ nón bàn ghế túi nồi chảo bánh ốp kệ gối", "chiếc": "áo xe nhẫn khăn",
    "đôi": "giày dép tất vớ đũa", "bộ": "đồ ấm sách ga", "hộp": "sữa bánh kẹo trà kem cơm",
    "chai": "nước dầu rượu mắm", "gói": "mì bột muối kẹo", "thùng": "bia sữa mì nước", "lon": "bia sữa",
    "ly": "chè sữa trà", "phần": "cơm gà bún", "tô": "phở bún cháo", "kg": "gạo cam thịt cá tôm xoài đường",
    "con": "gà vịt cá", "cuốn": "sách vở sổ", "cây": "bút son", "tấm": "ván kính thảm", "cuộn": "dây giấy",
    "bao": "gạo cát", "lọ": "thuốc mực", "bó": "hoa rau", "quả": "trứng dừa bưởi", "mét": "vải dây ống",
}  # fmt: skip


class _Fields(dict[str, Callable[[], str]]):
    """Draws anew at each place in a template."""

    def __getitem__(self, name: str) -> str:  # type: ignore[override]
        return super().__getitem__(name)()


def _numbers(rng: random.Random) -> dict[str, Callable[[], str]]:
    return {
        "n": lambda: str(rng.randrange(10**5, 10**10)),
        "code": lambda: f"FT{rng.randrange(10**10)}",
        "date": lambda: f"{rng.randint(1, 28)}/{rng.randint(1, 12)}/{rng.randint(2018, 2030)}",
        "time": lambda: f"{rng.randrange(24)}:{rng.randrange(60):02}",
        "money": lambda: f"{1000 * rng.randint(10, 9000):,}{rng.choice(('VND', ' VND', ' đồng'))}",
        "price": lambda: f"{rng.randint(2, 900)}{rng.choice(('k', ' nghìn', ' ngàn', ' triệu', ' đồng'))}",
    }


def bank_line(names: Names, rng: random.Random) -> tuple[str, str]:
    """The payer's name, and a line of a statement."""
    name, note = transfer_note(names, rng)
    if rng.random() < 0.7:  # banks fill the name in themselves, in capitals
        note = note.replace(name, name.upper())
    fields = _Fields(
        _numbers(rng),
        note=lambda: note,
        purpose=lambda: purpose(rng),
        NAME=name.upper,
        OTHER=lambda: names.full_name(rng).upper(),
        bank=lambda: rng.choice(BANKS),
        fee=lambda: rng.choice(FEES),
    )
    return name, rng.choice(WRAPPERS).format_map(fields)


def order_line(names: Names, addresses: Addresses, rng: random.Random) -> tuple[str, str]:
    """The address's combination, and a customer's order."""
    combination, address = addresses.line(rng)

    def goods() -> str:
        unit = rng.choice(list(GOODS))
        return f"{rng.randint(1, 12)} {unit} {rng.choice(['', *GOODS[unit].split()])}".strip()

    fields = _Fields(
        _numbers(rng),
        name=lambda: names.full_name(rng),
        address=lambda: address,
        goods=goods,
        label=lambda: rng.choice(RECEIPT_LABELS),
    )
    return combination, rng.choice(ORDERS).format_map(fields)
