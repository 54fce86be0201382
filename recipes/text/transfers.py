"""Bank transfer notes: a name and a purpose, in model-written templates."""

import random

from recipes.text.names import Names

PAYING = ("chuyển tiền", "chuyển khoản", "CK", "ck", "thanh toán", "TT", "trả", "gửi", "nộp", "đóng")
# What follows the word "tiền".
EXPENSES = (
    "nhà", "phòng", "trọ", "điện", "nước", "điện nước", "mạng", "hàng", "học", "học thêm", "ăn", "ăn trưa",
    "ăn tối", "cơm", "cà phê", "trà sữa", "xăng", "xe", "gửi xe", "thuốc", "sách", "vé", "vé máy bay", "cọc",
    "đặt cọc", "thuê nhà", "thuê xe", "thuê mặt bằng", "sửa xe", "sửa nhà", "lương", "thưởng", "công", "lãi",
    "vay", "ship", "quỹ lớp", "bảo hiểm", "sinh hoạt", "mua hàng", "mua đất", "quần áo", "khách sạn", "góp",
)  # fmt: skip
BILLS = (
    "học phí", "viện phí", "lệ phí thi", "phí dịch vụ", "phí quản lý", "phí vận chuyển", "phí bảo trì",
    "hóa đơn", "đơn hàng", "hợp đồng", "công nợ", "khoản vay", "thuế", "bảo hiểm y tế", "bảo hiểm xã hội",
    "cước điện thoại", "dư nợ thẻ tín dụng", "phần còn lại",
)  # fmt: skip
PURPOSES = (
    "trả nợ", "trả góp", "cho vay", "cho mượn", "hoàn tiền", "hoàn ứng", "tạm ứng", "ứng lương", "đặt cọc",
    "nạp tiền", "rút tiền", "góp vốn", "mừng cưới", "mừng sinh nhật", "mừng tân gia", "mừng tuổi", "lì xì",
    "chúc mừng năm mới", "biếu bố mẹ", "biếu ông bà", "gửi mẹ", "gửi con", "ủng hộ đồng bào lũ lụt",
    "ủng hộ quỹ từ thiện", "đăng ký khóa học", "gia hạn dịch vụ", "tất toán sổ tiết kiệm", "phúng viếng",
    "ủng hộ bà con vùng bão", "ủng hộ miền Bắc", "ủng hộ miền Trung", "khắc phục hậu quả thiên tai",
    "chung tay giúp đỡ trẻ em nghèo", "của ít lòng nhiều", "mong mọi người bình an", "cúng dường", "cảm ơn",
    "trả lại tiền thừa", "chia tiền ăn", "đóng hụi", "mua vàng", "giữ chỗ", "chốt đơn", "nhờ chuyển hộ",
)  # fmt: skip
FRAMES = (
    "{name} {purpose}", "{name} {purpose}", "{name} {purpose}", "{name} - {purpose}", "{purpose} - {name}",
    "{purpose} cho {name}", "{purpose} {name}", "{name} {phone} {purpose}", "ND: {name} {purpose}",
    "Nội dung: {name} {purpose}", "Gia đình {name} {purpose}", "Em {name} {purpose}", "Cháu {name} {purpose}",
)  # fmt: skip


def purpose(rng: random.Random) -> str:
    verb = rng.choice(PAYING)
    kind = rng.random()
    if kind < 0.12:
        return rng.choice(("chuyển tiền", "chuyển khoản", "thanh toán"))
    if kind < 0.4:
        return rng.choice(PURPOSES)
    if kind < 0.75:
        paid = f"{verb.removesuffix(' tiền')} tiền {rng.choice(EXPENSES)}"
    else:
        paid = f"{verb} {rng.choice(BILLS)}"
    month, year, turn = rng.randint(1, 12), rng.randint(2018, 2030), rng.randint(1, 4)
    periods = (
        f"tháng {month}", f"tháng {month}/{year}", f"tháng {month} năm {year}", f"T{month}", f"đợt {turn}",
        f"kỳ {turn}", f"quý {turn}", f"lần {turn}", f"ngày {rng.randint(1, 28)}/{month}", "hôm qua",
    )  # fmt: skip
    return f"{paid} {rng.choice(periods)}" if rng.random() < 0.5 else paid


def transfer_note(names: Names, rng: random.Random) -> tuple[str, str]:
    """The name, and a note that holds it. A name held out of the name lines is held out here too."""
    name = names.full_name(rng)
    phone = f"09{rng.randrange(10**8):08}"
    note = rng.choice(FRAMES).format(name=name, purpose=purpose(rng), phone=phone)
    return name, note[0].upper() + note[1:]
